#pragma once

#include <span>
#include <string>
#include <vector>

namespace assay {

// The file that makes a folder an index.
inline constexpr const char* index_marker = "assay-index.json";

struct FileList {
  std::vector<std::string> files;
  std::size_t failed = 0;  // folders that could not be listed; each is named in a warning
};

// The files that are named, and those in folders at any depth that assay can read, each once and
// in the order of their names. A path that does not exist is an Error. What a folder holds besides
// is named in a warning, except for hidden files. Those in `left_out` are not taken from a folder.
FileList list_files(std::span<const std::string> paths, std::span<const std::string> left_out = {});

}  // namespace assay
