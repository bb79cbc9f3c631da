#include "assay/io/format.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "assay/base/error.h"
#include "assay/io/ascii.h"
#include "assay/io/encoding.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr std::size_t telling_bytes = 512;

const std::map<std::string, Format> by_extension = {
    {".adoc", Format::text},       {".markdown", Format::text},    {".md", Format::text},
    {".mdx", Format::text},        {".rst", Format::text},         {".text", Format::text},
    {".txt", Format::text},        {".htm", Format::html},         {".html", Format::html},
    {".xhtml", Format::html},      {".pdf", Format::pdf},          {".docx", Format::docx},
    {".json", Format::json},       {".jsonl", Format::json_lines}, {".ndjson", Format::json_lines},
    {".csv", Format::table},       {".tab", Format::table},        {".tsv", Format::table},
    {".parquet", Format::parquet}, {".db", Format::sqlite},        {".sqlite", Format::sqlite},
    {".sqlite3", Format::sqlite}};

fs::path without_compression(const fs::path& path) {
  static const scan::WordSet endings(".bz2 .gz .gzip .xz .zst .zstd");
  return endings.has(path.extension().string()) ? path.stem() : path.filename();
}

// A stray NUL, as some exports leave, does not make a text binary.
bool is_binary(std::string_view start) {
  const auto controls =
      std::ranges::count_if(start, [](unsigned char byte) { return byte < '\t'; });
  return controls > 1 && controls * 100 > std::ssize(start);
}

void refuse_if_unread(const std::string& name, std::string_view start) {
  constexpr std::size_t tar_mark_place = 257;
  if (start.starts_with("\xD0\xCF\x11\xE0")) {
    throw Error("{} is an old or encrypted Office file; save it as DOCX or CSV, without a password",
                name);
  }
  if (start.starts_with("{\\rtf")) throw Error("{} is an RTF document; save it as DOCX", name);
  if (start.substr(std::min(start.size(), tar_mark_place)).starts_with("ustar") &&
      is_binary(start)) {
    throw Error("{} is a tar archive; unpack it, and give its folder", name);
  }
  if (!is_wide_text(start) && is_binary(start)) {
    throw Error("{} is a binary file of no format that assay reads; save it as text", name);
  }
}

bool opens_like_html(std::string_view start) {
  const std::string opening = scan::ascii_lower(ascii::trim(start));
  const bool has_root = opening.find("<html") != std::string::npos;
  return opening.starts_with("<!doctype html") || opening.starts_with("<html") ||
         (has_root && opening.starts_with("<?xml"));
}

}  // namespace

std::string stem_of(std::string_view path) { return without_compression(path).stem(); }

std::string extension_of(std::string_view path) {
  return scan::ascii_lower(without_compression(path).extension().string());
}

bool has_known_extension(std::string_view path) {
  return by_extension.contains(extension_of(path));
}

Format detect_format(ByteStream& stream) {
  // No further than the first line of a pipe, whose writer may be waiting for an answer.
  for (std::size_t at = 0; at < telling_bytes && stream.peek(at) != '\n';) ++at;
  const std::string start(stream.arrived().substr(0, telling_bytes));
  const auto entry = by_extension.find(extension_of(stream.name()));
  const Format named = entry == by_extension.end() ? Format::text : entry->second;

  if (start.starts_with("%PDF-")) return Format::pdf;
  if (start.starts_with("PK\3\4")) return Format::docx;
  if (start.starts_with("PAR1\x15")) return Format::parquet;
  if (start.starts_with("SQLite format 3\0"sv)) return Format::sqlite;
  // Their own readers tell best what is wrong.
  if (named == Format::pdf || named == Format::parquet) return named;
  refuse_if_unread(stream.name(), start);
  if (named == Format::docx) return named;

  if (is_wide_text(start)) stream.replace_rest(decode_text(stream.rest()).text);
  if (stream.arrived().starts_with(utf8_mark)) stream.take(utf8_mark.size());
  if (named != Format::text && named != Format::sqlite) return named;
  return opens_like_html(stream.arrived().substr(0, telling_bytes)) ? Format::html : Format::text;
}

}  // namespace assay
