#include "assay/io/encoding.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <utility>

#include "assay/base/log.h"
#include "assay/text/scan.h"
#include "assay/text/unicode.h"

namespace assay {
namespace {

using namespace std::string_view_literals;

// ICU's name for the encoding, or null.
const char* wide_encoding(std::string_view start) {
  if (start.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (start.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (start.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (start.starts_with("\xFE\xFF")) return "UTF-16BE";
  if (start.size() < 4) return nullptr;
  // Without a mark, two Latin letters give it away.
  const auto is_latin = [&](std::size_t low, std::size_t high) {
    return start[high] == 0 && static_cast<unsigned char>(start[low]) >= '\t';
  };
  if (is_latin(0, 1) && is_latin(2, 3)) return "UTF-16LE";
  return is_latin(1, 0) && is_latin(3, 2) ? "UTF-16BE" : nullptr;
}

void append_converted(std::string& text, std::string_view bytes, const char* encoding) {
  icu::UnicodeString(bytes.data(), static_cast<std::int32_t>(bytes.size()), encoding)
      .toUTF8String(text);
}

}  // namespace

bool is_wide_text(std::string_view start) { return wide_encoding(start) != nullptr; }

Decoded decode_text(std::string_view bytes) {
  Decoded decoded;
  if (const char* encoding = wide_encoding(bytes)) {
    append_converted(decoded.text, bytes, encoding);
    bytes = {};
  }
  // Byte by byte, so that one pasted character does not garble the UTF-8 around it.
  while (!bytes.empty()) {
    const std::size_t valid = valid_utf8_prefix(bytes);
    decoded.text += bytes.substr(0, valid);
    if (valid == bytes.size()) break;
    append_converted(decoded.text, bytes.substr(valid, 1), "windows-1252");
    decoded.guessed = true;
    bytes.remove_prefix(valid + 1);
  }
  if (decoded.text.starts_with(utf8_mark)) decoded.text.erase(0, utf8_mark.size());
  return decoded;
}

std::optional<std::string> decode_as(std::string_view bytes, const std::string& charset) {
  // As in browsers, these labels stand for the larger sets that pages use under them.
  static const scan::WordSet western("ascii cp1252 iso-8859-1 latin1 us-ascii");
  const std::string name = scan::ascii_lower(charset);
  UErrorCode status = U_ZERO_ERROR;
  if (name.starts_with("utf") || ucnv_countAliases(name.c_str(), &status) == 0) return std::nullopt;
  std::string text;
  const char* wider = name == "gb2312" ? "gb18030" : name.c_str();
  append_converted(text, bytes, western.has(name) ? "windows-1252" : wider);
  return text;
}

std::string FileDecoder::decode(std::string_view bytes, const std::string& place) {
  Decoded decoded = decode_text(bytes);
  if (decoded.guessed && !std::exchange(warned_, true)) {
    log_warning(place +
                " is not UTF-8, and is read as Windows-1252; if that is wrong, save it as UTF-8");
  }
  return std::move(decoded.text);
}

}  // namespace assay
