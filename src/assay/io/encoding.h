#pragma once

#include <string>
#include <string_view>

namespace assay {

inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

// True if a file that starts with these bytes is UTF-16 or UTF-32.
bool is_wide_text(std::string_view start);

// Throws an Error that names `path` if a file that starts with these bytes is not plain text or
// Markdown, such as a PDF, a spreadsheet or an image.
void require_text(const std::string& path, std::string_view start);

struct Decoded {
  std::string text;      // valid UTF-8
  bool guessed = false;  // some bytes were not UTF-8, and were read as Windows-1252
};

// Reads UTF-8, UTF-16 or UTF-32, and drops a byte order mark. Line ends stay as they are.
Decoded decode_text(std::string_view bytes);

void warn_of_guess(const std::string& place);

}  // namespace assay
