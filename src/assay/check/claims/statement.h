#pragma once

#include <string>
#include <string_view>

namespace assay {

// What one sentence puts forward.
struct Statement {
  std::string text;        // without its frames; empty if it asserts nothing
  bool declines = false;   // it refuses, or says that the sources have no answer
  bool announced = false;  // it came after words such as "Here are"
};

Statement read_statement(std::string_view sentence);

// `text` with a capital first letter, unless it opens with a name such as "iPhone".
std::string capitalised(std::string_view text);

}  // namespace assay
