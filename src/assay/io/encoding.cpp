#include "assay/io/encoding.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <filesystem>

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/io/ascii.h"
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

// A stray NUL, as some exports leave, does not make a text binary.
bool is_binary(std::string_view start) {
  const auto controls =
      std::ranges::count_if(start, [](unsigned char byte) { return byte < '\t'; });
  return controls > 1 && controls * 100 > std::ssize(start);
}

std::string_view unread_format(const std::string& path, std::string_view start) {
  const std::string extension = ascii::lower(std::filesystem::path(path).extension().string());
  const std::string opening = ascii::lower(ascii::trim(start.substr(0, 64)));
  if (start.starts_with("%PDF-")) return "a PDF";
  if (start.starts_with("PK\3\4")) return "an Office document or a ZIP archive";
  if (start.starts_with("\x1F\x8B")) return "a compressed file";
  if (start.starts_with("{\\rtf")) return "an RTF document";
  if (extension == ".html" || extension == ".htm" || opening.starts_with("<!doctype html")) {
    return "a web page";
  }
  if (!is_wide_text(start) && is_binary(start)) return "a binary file";
  return "";
}

}  // namespace

bool is_wide_text(std::string_view start) { return wide_encoding(start) != nullptr; }

void require_text(const std::string& path, std::string_view start) {
  constexpr std::size_t telling_bytes = 512;
  if (const auto format = unread_format(path, start.substr(0, telling_bytes)); !format.empty()) {
    throw Error("{} is {}, which assay does not read; save it as text or Markdown", path, format);
  }
}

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

void warn_of_guess(const std::string& place) {
  log_warning(place +
              " is not UTF-8, and is read as Windows-1252; if that is wrong, save it as UTF-8");
}

}  // namespace assay
