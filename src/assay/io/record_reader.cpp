#include "assay/io/record_reader.h"

#include <filesystem>
#include <ranges>
#include <utility>

#include "assay/base/error.h"
#include "assay/io/ascii.h"
#include "assay/io/encoding.h"
#include "assay/io/record_fields.h"

namespace assay {
namespace {

// Then the first line is a broken record, and not the start of a document.
bool most_lines_are_objects(std::string_view text) {
  int lead = 0;
  for (const auto part : std::views::split(text, '\n')) {
    const std::string_view line = ascii::trim({part.begin(), part.end()});
    if (!line.empty()) lead += line.starts_with("{\"") && line.ends_with('}') ? 1 : -1;
  }
  return lead >= 0 && !ascii::trim(text).empty();
}

}  // namespace

RecordReader::RecordReader(const std::string& path) : stream_(path), splitter_(stream_) {
  stream_.peek(3);
  require_text(stream_.name(), stream_.arrived());
  if (is_wide_text(stream_.arrived())) stream_.replace_rest(decode_text(stream_.rest()).text);
  if (stream_.arrived().starts_with(utf8_mark)) stream_.take(utf8_mark.size());
  is_document_ = !holds_records();
}

bool RecordReader::holds_records() {
  const std::string extension =
      ascii::lower(std::filesystem::path(stream_.name()).extension().string());
  if (extension == ".jsonl" || extension == ".ndjson" || extension == ".json") return true;
  if (extension == ".csv" || extension == ".tsv") {
    throw Error("{} is a table, which assay does not read as records; save it as JSON Lines",
                stream_.name());
  }
  std::size_t at = stream_.past(ascii::white_space);
  if (stream_.peek(at) == ByteStream::end) return extension.empty();
  if (stream_.peek(at) == '[') at = stream_.past(ascii::white_space, at + 1);
  if (stream_.peek(at) == '{' && stream_.peek(stream_.past(ascii::white_space, at + 1)) == '"') {
    return true;
  }
  return most_lines_are_objects(stream_.rest());
}

std::string RecordReader::decode(std::string_view bytes, const std::string& place) {
  Decoded decoded = decode_text(bytes);
  if (decoded.guessed && !std::exchange(warned_, true)) warn_of_guess(place);
  return std::move(decoded.text);
}

std::optional<Record> RecordReader::next() {
  const std::string name = decode_text(stream_.name()).text;
  if (is_document_) {
    if (std::exchange(finished_, true)) return std::nullopt;
    return Record{
        .id = name, .place = name, .text = decode(stream_.take(stream_.rest().size()), name)};
  }
  const auto piece = splitter_.next();
  if (!piece) return std::nullopt;
  const std::string place = fmt::format("{}:{}", name, piece->line);
  Record record{.id = place, .place = place};
  try {
    read_fields(parse_json(decode(piece->bytes, place), piece->line), record);
  } catch (const Error& error) {
    return Record{.id = record.id,
                  .id_is_number = record.id_is_number,
                  .place = place,
                  .error = fmt::format("{}: {}", place, error.what())};
  }
  return record;
}

}  // namespace assay
