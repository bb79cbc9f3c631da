#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace assay {

struct ModelId {
  std::string repo;      // "owner/name" or "name"
  std::string revision;  // a branch, a tag or a commit

  // Nothing if `text` cannot be "repo" or "repo@revision".
  static std::optional<ModelId> parse(std::string_view text);
  // As the user would write it.
  std::string text() const { return revision == "main" ? repo : repo + "@" + revision; }
};

bool is_sha1(std::string_view text);
bool is_sha256(std::string_view text);

// True for a relative path that cannot lead out of the folder that it is joined to.
bool stays_inside(std::string_view path);

}  // namespace assay
