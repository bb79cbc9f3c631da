#pragma once

#include <span>
#include <string>
#include <vector>

#include "assay/io/document.h"

namespace assay {

struct Documents {
  std::vector<Document> read;
  std::size_t failed = 0;  // files in folders that should have been read, and could not be
};

// Reads text and Markdown files, and those in folders at any depth, each once and in the order of
// their names. A path that gives no text is an Error. What a folder holds besides is named in a
// warning, except for hidden files. The files in `left_out` are not taken from a folder.
Documents read_documents(std::span<const std::string> paths, std::span<const std::string> left_out);

}  // namespace assay
