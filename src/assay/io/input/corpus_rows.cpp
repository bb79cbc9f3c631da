#include "assay/io/input/corpus_rows.h"

#include <algorithm>
#include <utility>

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/io/ascii.h"

namespace assay {
namespace {

using namespace std::string_view_literals;

constexpr std::array text_names = {"text"sv,         "contents"sv, "content"sv,
                                   "page_content"sv, "passage"sv,  "body"sv};
constexpr std::array document_id_names = {"id"sv, "doc_id"sv, "pid"sv};
constexpr std::array document_title_names = {"title"sv};
constexpr std::array bookkeeping_names = {"url"sv, "revid"sv, "metadata"sv, "meta"sv};

// A string, or a list of sections.
bool is_prose(const Json& value) {
  return value.is_primitive() || (value.is_array() && std::ranges::all_of(value, &Json::is_string));
}

const Json* usual_text(const Json& json) {
  for (const std::string_view name : text_names) {
    if (const Json* value = entry(json, name); value && is_prose(*value)) return value;
  }
  return nullptr;
}

void append_text(const Json* value, std::string& text) {
  if (value && value->is_array() && is_prose(*value)) {
    for (const Json& section : *value) append_text(&section, text);
  } else if (std::string part = as_text(value); !part.empty()) {
    text = text.empty() ? std::move(part) : text.append("\n\n").append(part);
  }
}

}  // namespace

bool names_passage_text(std::string_view name, const FieldMap& map) {
  return map.maps("text") ? map.is_name_of("text", name) : is_among(name, text_names);
}

bool is_passage(const Json& json, const FieldMap& map) {
  return map.maps("text") ? map.has(json, "text") : usual_text(json) != nullptr;
}

bool announces_page(const Json& json) {
  return json.is_object() && json.size() == 1 && json.begin().key() == "index" &&
         json.front().contains("_id");
}

std::optional<Document> CorpusRows::document_of(const Row& row) {
  const Json& json = row.fields;
  if (row.error) throw Error("{}", *row.error);
  // They would support whatever they quote.
  if (json.contains("claims") && json.contains("scores") && json.contains("status")) {
    ++own_results_;
    return std::nullopt;
  }
  if (announces_page(json)) {
    announced_id_ = as_text(&json.front()["_id"]);
    return std::nullopt;
  }
  const auto announced = std::exchange(announced_id_, std::nullopt);
  if (const Json* space = announced ? field(json, "namespace") : nullptr; space && *space != 0) {
    ++not_articles_;
    return std::nullopt;
  }

  Document document{
      .source = announced.value_or(as_text(map_->value_or(json, "id", document_id_names))),
      .title = as_text(map_->value_or(json, "title", document_title_names))};
  if (document.source.empty()) document.source = as_text(field(json, "url"));
  if (document.source.empty()) document.source = row.place;
  if (map_->maps("text")) {
    for (const Json* value : map_->values(json, "text")) append_text(value, document.text);
  } else if (const Json* text = usual_text(json)) {
    append_text(text, document.text);
    if (!announced && !unread_fields_) note_unread_fields(json);
  } else if (!announced) {
    document.text = json.is_structured() && !row.text.empty() ? row.text : as_text(&json);
  }
  if (json.contains("revid")) {
    document.text = without_html_escapes(std::move(document.text));
    document.title = without_html_escapes(std::move(document.title));
  }
  if (!ascii::trim(document.text).empty()) return document;
  ++without_text_;
  return std::nullopt;
}

void CorpusRows::note_unread_fields(const Json& json) {
  auto& unread = unread_fields_.emplace();
  for (const auto& [name, value] : json.items()) {
    const bool is_known = &value == usual_text(json) || is_among(name, document_id_names) ||
                          is_among(name, document_title_names) ||
                          is_among(name, bookkeeping_names) || map_->is_name_of("id", name) ||
                          map_->is_name_of("title", name);
    if (!is_known) unread.push_back(name);
  }
}

void CorpusRows::report(const std::string& name) const {
  if (without_text_ > 0)
    log_note(fmt::format("{}: left out {} without text", name, count_of(without_text_, "row")));
  if (own_results_ > 0) log_note(name + " holds results of `assay check`, which are not evidence");
  if (not_articles_ > 0) {
    log_note(fmt::format("{}: left out {} outside the articles' namespace", name,
                         count_of(not_articles_, "page")));
  }
  if (unread_fields_ && !unread_fields_->empty()) {
    log_note(fmt::format("{}: a row's title and text are evidence, and these fields are not: {}",
                         name, first_few(*unread_fields_)));
  }
}

}  // namespace assay
