#pragma once

#include <string>

namespace assay {

// A text that can serve as evidence.
struct Document {
  std::string source;  // an id or a path, else "context[i]"
  std::string title;   // may be empty
  std::string text;    // valid UTF-8; spans refer to this
};

}  // namespace assay
