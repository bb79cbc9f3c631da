#include "assay/io/input/record_reader.h"

#include <algorithm>
#include <utility>

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/io/ascii.h"
#include "assay/io/encoding.h"
#include "assay/io/input/layouts.h"
#include "assay/io/input/single_document.h"
#include "assay/io/rows/readers.h"
#include "assay/text/pattern.h"

namespace assay {
namespace {

constexpr std::size_t lines_above_header = 50;

// "Answer, in short" opens a text, not a table.
bool is_line_of_names(ByteStream& stream, const Header& header) {
  constexpr std::size_t longest_name = 30;
  const auto names = peek_cells(stream, header.at, header.delimiter);
  if (!names || names->filled() < 2 || header.delimiter == '|') return false;
  return std::ranges::all_of(names->values, [](const std::string& name) {
    return name.size() <= longest_name && !name.starts_with(' ') && !name.ends_with('.');
  });
}

// A field such as "Customer Question" or "inputs.query".
std::optional<std::string> likely_prompt_in(const Json& fields) {
  static const Pattern ending("(?:question|query|prompt|input)(?:[ _]?text)?$");
  if (!fields.is_object()) return std::nullopt;
  for (const auto& [name, value] : fields.items()) {
    const bool has_text = value.is_string() && !as_text(&value).empty();
    if (has_text && ending.occurs_in(name)) return name;
  }
  return std::nullopt;
}

}  // namespace

RecordReader::RecordReader(const std::string& path, RecordKind kind, FieldMap map)
    : stream_(path), kind_(kind), map_(std::move(map)), format_(detect_format(stream_)) {
  auto rows = open_rows(path);
  if (!rows) return;
  rows_ = unpacking(std::move(rows), [this](const Json& json) {
    if (auto known = (kind_ == RecordKind::query ? squad_questions : contract_nli_claims)(json))
      return known;
    return rows_within(json, [this](const Json& row) { return is_record(row, kind_, map_); });
  });
}

std::optional<Header> RecordReader::header_within(std::size_t lines) {
  return find_header(stream_, lines, [this](std::string_view name) {
    return names_text(decode_text(name).text, kind_, map_);
  });
}

std::unique_ptr<RowReader> RecordReader::open_rows(const std::string& path) {
  if (format_ == Format::json || format_ == Format::json_lines) return read_json_rows(stream_);
  if (format_ == Format::parquet) return read_parquet_rows(stream_, path);
  if (format_ == Format::text) return open_text_rows();
  if (format_ == Format::sqlite || (format_ != Format::table && kind_ == RecordKind::query)) {
    throw Error("{} holds no records; give JSON Lines, JSON, CSV, TSV or Parquet", stream_.name());
  }
  if (format_ != Format::table) return nullptr;
  if (const auto header = header_within(lines_above_header))
    return read_table_rows(stream_, *header);
  const Header guess = guess_header(stream_);
  const auto names = peek_cells(stream_, guess.at, guess.delimiter);
  // A lesson may have any columns, which `assay data map` then puts to use.
  if (!names || names->filled() == 0 || kind_ == RecordKind::lesson)
    return read_table_rows(stream_, guess);
  throw Error(
      "{0}: no column holds the text, among [{1}]; name it \"{2}\", or give --field {2}=NAME",
      stream_.name(), decode_text(first_few(names->values)).text,
      kind_ == RecordKind::query ? "prompt" : "response");
}

std::unique_ptr<RowReader> RecordReader::open_text_rows() {
  if (stream_.peek(stream_.past(ascii::white_space)) == ByteStream::end) {
    return extension_of(stream_.name()).empty() ? read_json_rows(stream_) : nullptr;
  }
  if (opens_like_json(stream_)) return read_json_rows(stream_);
  constexpr std::size_t title_lines = 4;
  const auto header = header_within(title_lines);
  return header && is_line_of_names(stream_, *header) ? read_table_rows(stream_, *header) : nullptr;
}

std::optional<Record> RecordReader::next_row() {
  auto row = rows_->next();
  if (!row) return std::nullopt;
  Record record{.id = row->place, .place = row->place};
  try {
    if (row->error && !row->from_cells) throw Error("{}", *row->error);
    read_fields(std::move(*row), kind_, map_, record);
  } catch (const Error& error) {
    return Record{.id = record.id,
                  .id_is_number = record.id_is_number,
                  .place = record.place,
                  .error = fmt::format("{}: {}", record.place, error.what()),
                  .fields = record.fields && record.fields->is_object() ? record.fields : nullptr};
  }
  if (std::exchange(is_first_, false)) warn_of_unread_prompt(record);
  return record;
}

void RecordReader::warn_of_unread_prompt(const Record& record) const {
  const bool has_response =
      (kind_ == RecordKind::to_check || kind_ == RecordKind::completion) && !record.whole_claim;
  if (!has_response || !record.prompt.empty() || map_.maps("prompt")) return;
  if (const auto name = likely_prompt_in(*record.fields)) {
    log_warning(fmt::format(
        R"({}: no field is read as the question, and a short answer needs it; give --field "prompt={}")",
        stream_.name(), *name));
  }
}

std::optional<Record> RecordReader::next_line() {
  stream_.take(stream_.past(ascii::white_space));
  const std::string place = fmt::format("{}:{}", stream_.name(), stream_.line());
  std::size_t size = 0;
  while (stream_.peek(size) != ByteStream::end && stream_.peek(size) != '\n' &&
         stream_.peek(size) != '\r')
    ++size;
  if (size == 0) return std::nullopt;
  return Record{
      .id = place, .place = place, .prompt = FileDecoder().decode(stream_.take(size), place)};
}

Record RecordReader::whole_document() {
  finished_ = true;
  Record record{
      .id = stream_.name(), .place = stream_.name(), .text = read_text(stream_, format_).text};
  stream_.take(stream_.arrived().size());
  return record;
}

std::optional<Record> RecordReader::next() {
  if (finished_) return std::nullopt;
  try {
    if (rows_) return next_row();
    return kind_ == RecordKind::query ? next_line() : whole_document();
  } catch (const Error& error) {
    finished_ = true;
    return Record{.id = stream_.name(), .place = stream_.name(), .error = error.what()};
  }
}

}  // namespace assay
