#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace assay {

inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

// True if a file that starts with these bytes is UTF-16 or UTF-32.
bool is_wide_text(std::string_view start);

struct Decoded {
  std::string text;      // valid UTF-8
  bool guessed = false;  // some bytes were not UTF-8, and were read as Windows-1252
};

// Reads UTF-8, UTF-16 or UTF-32, and drops a byte order mark. Line ends stay as they are.
Decoded decode_text(std::string_view bytes);

// Nothing if `charset` is unknown, or is one that decode_text() tells by itself.
std::optional<std::string> decode_as(std::string_view bytes, const std::string& charset);

// Decodes the pieces of one file, and warns at the first guess.
class FileDecoder {
 public:
  std::string decode(std::string_view bytes, const std::string& place);

 private:
  bool warned_ = false;
};

}  // namespace assay
