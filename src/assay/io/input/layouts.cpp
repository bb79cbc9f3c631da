#include "assay/io/input/layouts.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "assay/io/ascii.h"
#include "assay/io/input/fields.h"

namespace assay {
namespace {

using Rows = std::vector<Json>;

// Nothing to loop over, unless the field is an array or an object.
const Json& items_in(const Json& object, std::string_view name) {
  static const Json none = Json::array();
  const Json* items = field(object, name);
  return items && items->is_structured() ? *items : none;
}

// A list, or pandas' {"0": ..., "1": ...}.
bool is_column(const Json& value) {
  if (!value.is_structured() || value.empty()) return false;
  return value.is_array() ? field(value.front(), "role") == nullptr
                          : ascii::parse<long>(value.begin().key()).has_value();
}

std::optional<Rows> rows_of_columns(const Json& json) {
  const auto fits = [&](const Json& value) {
    return is_column(value) && value.size() == json.front().size();
  };
  if (json.size() < 2 || !std::ranges::all_of(json, fits)) return std::nullopt;
  Rows rows(json.front().size());
  for (const auto& [name, column] : json.items()) {
    auto row = rows.begin();
    for (const Json& value : column) (*row++)[name] = value;
  }
  return rows;
}

// pandas' orient="split".
std::optional<Rows> rows_under_columns(const Json& json) {
  const Json& names = items_in(json, "columns");
  if (!names.is_array() || names.empty()) return std::nullopt;
  Rows rows;
  for (const Json& values : items_in(json, "data")) {
    if (!values.is_array() || values.size() != names.size()) return std::nullopt;
    Json& row = rows.emplace_back();
    for (std::size_t i = 0; i < names.size(); ++i) row[as_text(&names[i])] = values[i];
  }
  return rows;
}

class Unpacking : public RowReader {
 public:
  Unpacking(std::unique_ptr<RowReader> rows, Unpack unpack)
      : rows_(std::move(rows)), unpack_(std::move(unpack)) {}

  std::optional<Row> next() override {
    if (taken_ == inner_.size()) {
      auto row = rows_->next();
      auto inner = row && row->fields.is_object() ? unpack_(row->fields) : std::nullopt;
      if (!inner || inner->empty()) return row;
      inner_ = std::move(*inner);
      place_ = row->place;
      taken_ = 0;
    }
    Row row{.fields = std::move(inner_[taken_++]), .place = fmt::format("{}#{}", place_, taken_)};
    return row;
  }

  double fraction_read() const override {
    const double share =
        inner_.empty() ? 1 : static_cast<double>(taken_) / static_cast<double>(inner_.size());
    return rows_->fraction_read() * share;
  }

 private:
  std::unique_ptr<RowReader> rows_;
  Unpack unpack_;
  Rows inner_;
  std::string place_;
  std::size_t taken_ = 0;
};

}  // namespace

std::optional<Rows> rows_within(const Json& json, const IsRow& is_row) {
  for (const auto read : {rows_of_columns, rows_under_columns}) {
    if (auto rows = read(json); rows && !rows->empty() && is_row(rows->front())) return rows;
  }
  if (is_row(json) || json.empty()) return std::nullopt;
  if (std::ranges::all_of(json, is_row)) {  // keyed by id
    Rows rows;
    for (const auto& [key, value] : json.items()) {
      if (!field(rows.emplace_back(value), "id")) rows.back()["id"] = key;
    }
    return rows;
  }
  Rows rows;
  for (const Json& value : json) {
    if (value.is_array() && !value.empty() && is_row(value.front())) {
      rows.insert(rows.end(), value.begin(), value.end());
    }
  }
  return rows.empty() ? std::nullopt : std::optional(std::move(rows));
}

std::optional<Rows> squad_paragraphs(const Json& json) {
  Rows rows;
  for (const Json& article : items_in(json, "data")) {
    const std::string title = as_text(field(article, "title"));
    std::size_t index = 0;
    for (const Json& paragraph : items_in(article, "paragraphs")) {
      if (!field(paragraph, "context")) return std::nullopt;
      Json& row = rows.emplace_back(Json{{"id", fmt::format("{}-{}", title, index++)},
                                         {"title", title},
                                         {"text", *field(paragraph, "context")}});
      std::ranges::replace(row["title"].get_ref<std::string&>(), '_', ' ');
    }
  }
  return rows.empty() ? std::nullopt : std::optional(std::move(rows));
}

std::optional<Rows> squad_questions(const Json& json) {
  Rows rows;
  for (const Json& article : items_in(json, "data")) {
    for (const Json& paragraph : items_in(article, "paragraphs")) {
      for (const Json& question : items_in(paragraph, "qas")) rows.push_back(question);
    }
  }
  return rows.empty() ? std::nullopt : std::optional(std::move(rows));
}

std::optional<Rows> contract_nli_claims(const Json& json) {
  Rows rows;
  for (const Json& document : items_in(json, "documents")) {
    for (const auto& [key, label] : items_in(json, "labels").items()) {
      if (!field(label, "hypothesis") || !field(document, "text")) return std::nullopt;
      rows.push_back({{"id", as_text(field(document, "id")) + ":" + key},
                      {"claim", *field(label, "hypothesis")},
                      {"evidence", *field(document, "text")}});
      const Json::json_pointer choice =
          "/annotation_sets/0/annotations"_json_pointer / key / "choice";
      if (document.contains(choice)) rows.back()["label"] = document.at(choice);
    }
  }
  return rows.empty() ? std::nullopt : std::optional(std::move(rows));
}

std::unique_ptr<RowReader> unpacking(std::unique_ptr<RowReader> rows, Unpack unpack) {
  return std::make_unique<Unpacking>(std::move(rows), std::move(unpack));
}

}  // namespace assay
