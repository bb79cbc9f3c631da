#pragma once

#include <span>
#include <string>
#include <vector>

#include "assay/model/model_source.h"
#include "assay/model/tokenizer.h"

namespace assay {

inline constexpr const char* default_embedder = "intfloat/e5-small-v2";

// A sentence-transformers model: texts that mean the same get vectors that point the same way.
class Embedder {
 public:
  enum class Role { query, passage };

  explicit Embedder(const ModelSource& source);

  // Unit vectors, in input order. A text beyond the model's window gets the mean of its parts.
  // Call it from one thread.
  std::vector<std::vector<float>> embed(std::span<const std::string> texts, Role role) const;

 private:
  struct Settings {
    Head head = Head::mean_state;
    std::size_t most_tokens = 0;
    std::string query_prefix;
    std::string passage_prefix;
  };

  static Settings settings_of(const ModelSource& source);

  Settings settings_;
  Tokenizer tokenizer_;
  SequenceModel network_;
};

}  // namespace assay
