#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "assay/async/task.h"
#include "assay/base/error.h"
#include "assay/io/message.h"
#include "assay/tensor/rollout/sampler.h"

namespace assay {

struct ScoredToken {
  std::string text;
  double log_probability = 0;
  std::vector<ScoredToken> rivals;  // the likeliest in its place, if a server names them
};

struct Reply {
  std::string text;
  std::string reasoning;      // what a server gives apart from the text
  std::string finish_reason;  // "stop", "length", or a server's own word
  std::vector<ScoredToken> tokens;

  bool is_cut_off() const { return finish_reason == "length"; }
};

struct Conversation {
  std::vector<Message> messages;
  std::optional<bool> thinking;  // default: the model's own
  bool raw = false;              // local models only: the text is continued, without a template
};

struct GenerateRequest {
  Conversation conversation;
  std::vector<std::uint64_t> seeds = {0};  // one for each sample
  Sampling sampling;
  std::size_t max_tokens = 512;
  std::size_t least_room = 1;  // the tokens that the prompt must leave of the window
  std::vector<std::string> stop;
  bool with_log_probabilities = false;
  // A reply that fails this is not cached.
  std::function<bool(const Reply&)> is_usable;
};

struct ChoiceRequest {
  Conversation conversation;
  std::vector<std::string> labels;
  bool with_reasoning = false;  // the prompt asks for some, and then for a line "Answer: LABEL"
};

struct Choice {
  std::vector<double> probabilities;  // of the labels; they add up to 1
  std::string reasoning;

  std::size_t likeliest() const;
};

struct Usage {
  std::size_t calls = 0;
  std::size_t cached = 0;  // not among `calls`
  std::size_t prompt_tokens = 0;
  std::size_t generated_tokens = 0;
};

// The prompt does not fit the model's window. A shorter one may.
class TooLong : public Error {
 public:
  using Error::Error;
};

// A language model, here or behind a server. Tasks that wait on it share its batches or its
// connections. A call that fails throws an Error, or a FatalError if every other would fail too.
class Generator {
 public:
  virtual ~Generator() = default;

  virtual const std::string& name() const = 0;
  // One reply for each seed.
  virtual Task<std::vector<Reply>> generate(GenerateRequest request) = 0;
  virtual Task<Choice> choose(ChoiceRequest request) = 0;
  virtual Usage usage() const = 0;
};

}  // namespace assay
