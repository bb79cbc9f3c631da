#pragma once

#include <memory>
#include <optional>
#include <string>

#include "assay/io/sqlite.h"

namespace assay {

// Remote replies, kept for 30 days in assay's cache folder. If the file cannot be used, that costs
// a warning, and the cache is then empty. For one thread at a time.
class ReplyCache {
 public:
  explicit ReplyCache(bool enabled);

  // Only a hash of `key` is stored.
  std::optional<std::string> find(std::string_view key);
  void store(std::string_view key, std::string_view reply);

 private:
  template <typename Work>
  void guarded(const Work& work);

  std::unique_ptr<Database> database_;
};

}  // namespace assay
