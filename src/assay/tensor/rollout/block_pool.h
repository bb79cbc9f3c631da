#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <vector>

#include "assay/tensor/kernels/types.h"

namespace assay {

// Who uses which block of a KV cache, and which tokens the full ones hold.
class BlockPool {
 public:
  // Names the tokens of a sequence up to the end of a block. 0 is the empty one.
  using Prefix = std::uint64_t;
  using Content = std::pair<Prefix, std::array<std::int64_t, kv_block>>;  // after that prefix

  struct Known {
    std::int64_t block;
    Prefix prefix;
  };

  // So many full blocks that nobody uses are kept, in case their tokens come again.
  explicit BlockPool(std::size_t most_idle) : most_idle_(most_idle) {}

  // All blocks are below this.
  std::int64_t size() const { return std::ssize(blocks_); }
  bool is_shared(std::int64_t block) const { return blocks_[block].users > 1; }

  // A block with one user.
  std::int64_t allocate();
  void retain(std::int64_t block);
  void release(std::int64_t block);

  std::optional<Known> find(const Content& content) const;
  // Lets others find a full block, unless an equal one is known.
  Prefix publish(std::int64_t block, const Content& content);

 private:
  using Index = std::map<Content, Known>;
  struct Block {
    std::size_t users = 0;
    std::optional<Index::iterator> entry;
    std::list<std::int64_t>::iterator place_in_idle;
  };

  std::size_t most_idle_;
  std::vector<Block> blocks_;
  std::vector<std::int64_t> free_;
  std::list<std::int64_t> idle_;  // oldest first
  Index index_;
  Prefix last_prefix_ = 0;
};

}  // namespace assay
