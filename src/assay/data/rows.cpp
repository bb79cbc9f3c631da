#include "assay/data/rows.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "assay/base/error.h"
#include "assay/io/ascii.h"
#include "assay/io/input/record_reader.h"
#include "assay/report/json_values.h"
#include "assay/tensor/rollout/sampler.h"

namespace assay {
namespace {

Row row_of(const Record& record, RecordKind kind) {
  if (record.error) throw Error("{}", *record.error);
  Json given = record.fields ? *record.fields : Json{{"text", record.text}};
  if (!record.fields && kind == RecordKind::query) given = {{"prompt", record.prompt}};
  if (given.is_array()) given = {{"messages", given}};
  if (field(given, "id")) return {std::move(given), record.place};
  // Without its folder, so that the rows are the same wherever the file lies.
  Json fields = {{"id", std::filesystem::path(record.place).filename().string()}};
  given.erase("id");
  fields.update(given);
  return {std::move(fields), record.place};
}

}  // namespace

Rows read_rows(std::span<const std::string> files, RecordKind kind) {
  Rows rows;
  for (const std::string& file : files) {
    RecordReader reader(file, kind);
    while (const std::optional<Record> record = reader.next())
      rows.push_back(row_of(*record, kind));
  }
  if (rows.empty() && !files.empty())
    throw Error("{} holds no rows; give a file with some", fmt::join(files, ", "));
  return rows;
}

const Json* value_at(const Json& fields, std::string_view path) {
  if (const Json* value = field(fields, path)) return value;
  const std::size_t dot = path.find('.');
  const Json* inner = dot == std::string_view::npos ? nullptr : field(fields, path.substr(0, dot));
  return inner ? value_at(*inner, path.substr(dot + 1)) : nullptr;
}

std::string flat_text(const Json* value) {
  if (value && value->is_array()) {
    std::vector<std::string> texts;
    for (const Json& item : *value) texts.push_back(flat_text(&item));
    return fmt::format("{}", fmt::join(texts, "\n"));
  }
  constexpr auto inner_names = std::to_array<std::string_view>({"text", "content"});
  const Json* inner = value ? first_field(*value, inner_names) : nullptr;
  return as_text(inner ? inner : value);
}

const Json& required_value(const Row& row, std::string_view path) {
  if (const Json* value = value_at(row.fields, path)) return *value;
  throw Error(
      R"({}: there is no "{}" among the fields {}; name another, or add it with `assay data map`)",
      row.place, path, list_fields(row.fields));
}

double required_number(const Row& row, std::string_view path) {
  const std::string text = as_text(&required_value(row, path));
  const std::optional<double> number = ascii::parse<double>(text);
  if (!number || !std::isfinite(*number))
    throw Error(R"({}: "{}" is {}; give a number)", row.place, path, dump(text));
  return *number;
}

Record query_of(const Row& row) {
  Record record{.place = row.place};
  try {
    read_fields({row.fields, row.place}, RecordKind::query, {}, record);
  } catch (const Error&) {
    throw Error(R"({}: there is no usable "prompt" among the fields {}; add one)", row.place,
                list_fields(row.fields));
  }
  record.context.reset();  // the turns of a chat are none of its evidence here
  read_evidence(row.fields, {}, record);
  return record;
}

Json chat_of(std::span<const Message> turns) {
  Json chat = Json::array();
  for (const auto& [role, content] : turns) chat.push_back({{"role", role}, {"content", content}});
  return chat;
}

std::size_t random_index(std::uint64_t seed, std::uint64_t draw, std::size_t count) {
  return static_cast<std::size_t>(random_fraction(seed, draw) * static_cast<double>(count));
}

void Drops::add(const Row& row, const std::string& reason, const std::string& detail) {
  auto known = std::ranges::find(counts_, reason, [](const auto& each) { return each.first; });
  if (known == counts_.end()) known = counts_.insert(known, {reason, 0});
  ++known->second;
  last_reason_ = reason;
  const Json* id = field(row.fields, "id");
  Json line = {{"id", id ? *id : Json()}, {"place", row.place}, {"reason", reason}};
  if (!detail.empty()) line["detail"] = detail;
  lines_ += dump(line) + "\n";
}

}  // namespace assay
