#pragma once

#include <list>

#include "assay/tensor/nn/batch.h"
#include "assay/tensor/rollout/block_pool.h"

namespace assay {

// These change speed and memory, and no result.
struct RolloutLimits {
  std::size_t step_tokens = 512;
  std::size_t sequences = 64;
  std::size_t cache_tokens = 65536;  // a sequence that needs more runs alone
};

struct Sequence {
  std::size_t request = 0;
  std::size_t draw = 0;
  std::size_t siblings = 0;  // the next draws, which are forked from it after the prompt
  std::vector<std::int64_t> tokens;
  std::size_t reserved = 0;  // of the cache's tokens, by it and by each sibling

  std::size_t computed = 0;
  std::vector<std::int64_t> blocks;
  BlockPool::Prefix prefix = 0;  // of its full blocks
};

struct Step {
  DecoderBatch batch;
  std::vector<Sequence*> readers;  // of the wanted rows: each must get a token, or be finished
};

// Decides which tokens each step computes, and where their keys and values go.
class Scheduler {
 public:
  explicit Scheduler(RolloutLimits limits);

  // `draws` continuations of `prompt`, each of at most `most_tokens`.
  void add(std::size_t request, const std::vector<std::int64_t>& prompt, std::size_t draws,
           std::size_t most_tokens);
  bool is_idle() const { return running_.empty() && waiting_.empty(); }

  // The step must be computed before the next call.
  Step next();
  // The next sibling of `first`, with the same tokens.
  Sequence& fork(Sequence& first);
  void finish(Sequence& sequence);

 private:
  void admit();
  void reuse_known_blocks(Sequence& sequence);
  void schedule(Sequence& sequence, std::size_t count, Step& step);

  RolloutLimits limits_;
  BlockPool pool_;
  std::list<Sequence> waiting_;
  std::list<Sequence> running_;
  std::size_t places_taken_ = 0;
  std::size_t tokens_reserved_ = 0;
};

}  // namespace assay
