#include "assay/eval/stored_lines.h"

#include "assay/base/error.h"
#include "assay/io/format.h"
#include "assay/io/input/fields.h"
#include "assay/io/json_file.h"
#include "assay/io/rows/readers.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

std::unique_ptr<RowReader> json_rows_of(ByteStream& stream) {
  const Format format = detect_format(stream);
  const bool is_json = format == Format::json || format == Format::json_lines ||
                       (format == Format::text && opens_like_json(stream));
  return is_json ? read_json_rows(stream) : nullptr;
}

}  // namespace

bool is_summary(const Json& line) { return as_text(field(line, "format")) == evaluation_format; }

void for_each_stored(const std::string& path, const std::function<void(Row)>& take) {
  ByteStream stream(path);
  const auto rows = json_rows_of(stream);
  if (!rows)
    throw Error("{} holds no results; give a file that `--format jsonl` wrote", stream.name());
  while (auto row = rows->next()) take(std::move(*row));
}

void for_each_whole(const std::string& path, const std::function<void(Row)>& take) {
  for_each_stored(path, [&](Row row) {
    if (row.error) throw Error("{}: {}", row.place, *row.error);
    take(std::move(row));
  });
}

bool names_file(const std::string& file_or_model) {
  static const scan::WordSet extensions(".csv .gz .json .jsonl .parquet .tsv");
  std::error_code ignored;
  if (std::filesystem::is_directory(file_or_model, ignored)) return false;
  return std::filesystem::exists(file_or_model, ignored) ||
         extensions.has(std::filesystem::path(file_or_model).extension().string());
}

bool holds_evaluation(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  ByteStream stream(path);
  const auto rows = json_rows_of(stream);
  const auto row = rows ? rows->next() : std::nullopt;
  return row && (is_summary(row->fields) ||
                 (row->fields.contains("outcome") && row->fields.contains("miss")));
}

StoredEvaluation read_evaluation(const std::string& path) {
  StoredEvaluation stored;
  for_each_whole(path, [&](Row row) {
    if (!stored.summary.is_null())
      throw Error("{}: this follows the summary; keep one evaluation in a file", row.place);
    if (is_summary(row.fields)) {
      require_version(row.fields, evaluation_version, row.place);
      stored.summary = std::move(row.fields);
    } else if (field(row.fields, "id") && field(row.fields, "status")) {
      stored.evaluation.items.push_back(std::move(row.fields));
    } else {
      throw Error("{}: this is not a line of `assay eval`; remove it", row.place);
    }
  });
  if (stored.summary.is_null())
    throw Error("{} is cut short before its summary; run `assay eval` again", path);
  stored.evaluation.task = as_text(field(stored.summary, "task"));
  stored.evaluation.name = as_text(field(stored.summary, "name"));
  return stored;
}

}  // namespace assay
