#include "assay/io/record_fields.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/io/ascii.h"

namespace assay {
namespace {

// Null if the field is missing or null. A key's case and padding count only to break a tie.
const Json* field(const Json& object, const std::string& name) {
  if (!object.is_object()) return nullptr;
  auto entry = object.find(name);
  for (auto next = object.begin(); entry == object.end() && next != object.end(); ++next) {
    if (ascii::lower(ascii::trim(next.key())) == name) entry = next;
  }
  return entry == object.end() || entry->is_null() ? nullptr : &*entry;
}

std::string as_text(const Json* value) {
  if (!value) return "";
  return value->is_string() ? value->get<std::string>() : value->dump();
}

bool is_chat(const Json* value) {
  return value != nullptr && value->is_array() && !value->empty() &&
         field(value->front(), "role") != nullptr;
}

std::string part_text(const Json& part, const Record& record) {
  if (const Json* text = field(part, "text")) return as_text(text);
  const std::string type = as_text(field(part, "type"));
  if (type.empty() || type == "tool_result") return as_text(&part);
  if (type != "tool_use" && type != "thinking") {
    log_warning(fmt::format("{}: a message's part of type \"{}\" is not read", record.place, type));
  }
  return "";
}

std::string content_of(const Json& message, const Record& record) {
  const Json* content = field(message, "content");
  if (!content) content = field(message, "refusal");
  if (!content || !content->is_array()) return as_text(content);
  std::string text;
  for (const Json& part : *content) {
    const std::string next = part_text(part, record);
    text += (text.empty() || next.empty() ? "" : "\n\n") + next;
  }
  return text;
}

bool is_from(const Json& message, std::string_view role) {
  return ascii::lower(as_text(field(message, "role"))) == role;
}

// The last assistant turn becomes the text, unless the record has a response of its own.
void read_chat(const Json& messages, bool has_response, Record& record) {
  if (!messages.is_array() ||
      !std::ranges::all_of(messages, [](const Json& turn) { return field(turn, "role"); })) {
    throw Error(
        R"("messages" is not a list of turns; give each as {{"role": ..., "content": ...}})");
  }
  std::size_t checked = messages.size();
  for (std::size_t i = 0; i < messages.size() && !has_response; ++i) {
    if (is_from(messages[i], "assistant")) checked = i;
  }
  if (!has_response && checked == messages.size()) {
    throw Error(R"("messages" has no assistant turn; add the answer to check)");
  }
  for (std::size_t i = 0; i < messages.size(); ++i) {
    const std::string text = content_of(messages[i], record);
    const bool from_user = is_from(messages[i], "user");
    if (i == checked) {
      record.text = text;
    } else if (!is_from(messages[i], "assistant")) {
      if (!record.context) record.context.emplace();
      record.context->push_back({.source = fmt::format("messages[{}]", i), .text = text});
    }
    if (i < checked && (from_user || is_from(messages[i], "assistant"))) {
      record.history += text + "\n\n";
      if (from_user) record.prompt = text;
    }
  }
}

Document document_of(const Json& item, std::size_t index) {
  const Json* text = field(item, "text");
  const bool has_text = text != nullptr && text->is_string();
  Document document{.source = as_text(field(item, "id")),
                    .title = has_text ? as_text(field(item, "title")) : "",
                    .text = item.is_null() ? "" : as_text(has_text ? text : &item)};
  if (document.source.empty()) document.source = fmt::format("context[{}]", index);
  return document;
}

void read_evidence(const Json& json, Record& record) {
  for (const char* name : {"context", "evidence"}) {
    const Json* items = field(json, name);
    if (!items) continue;
    auto& context = record.context ? *record.context : record.context.emplace();
    if (!items->is_array()) {
      context.push_back(document_of(*items, context.size()));
      continue;
    }
    for (const Json& item : *items) context.push_back(document_of(item, context.size()));
  }
}

void read_text(const Json& value, Record& record) {
  if (is_chat(&value)) {
    read_chat(value, /*has_response=*/false, record);
  } else if (value.is_primitive()) {
    record.text = as_text(&value);
  } else {
    throw Error("\"{}\" is an {}; give it as one string", record.whole_claim ? "claim" : "response",
                value.type_name());
  }
}

[[noreturn]] void refuse_fields(const Json& json) {
  constexpr std::size_t most_shown = 8;
  std::vector<std::string> keys;
  for (const auto& [key, value] : json.items()) {
    if (keys.size() < most_shown) keys.push_back(value.is_null() ? key + " (null)" : key);
  }
  throw Error(R"(there is no text to check among the fields {}; put it in "response" or "claim")",
              keys);
}

}  // namespace

void read_fields(const Json& json, Record& record) {
  if (is_chat(&json)) {
    read_chat(json, /*has_response=*/false, record);
    return;
  }
  if (!json.is_object()) {
    throw Error(R"(this is a JSON {}; give an object with a "response" or a "claim")",
                json.type_name());
  }
  if (const Json* id = field(json, "id")) {
    record.id = as_text(id);
    record.id_is_number = id->is_number();
  }
  const Json* response = field(json, "response");
  const Json* claim = field(json, "claim");
  const Json* prompt = field(json, "prompt");
  const Json* messages = is_chat(prompt) ? prompt : field(json, "messages");
  if (!response && !claim && (!messages || messages == prompt)) refuse_fields(json);
  if (!as_text(response).empty() && !as_text(claim).empty()) {
    throw Error(R"(there is both a "response" and a "claim"; keep the one to check)");
  }

  record.title = as_text(field(json, "title"));
  read_evidence(json, record);
  if (messages) read_chat(*messages, response != nullptr || claim != nullptr, record);
  if (prompt && prompt != messages) record.prompt = as_text(prompt);
  record.whole_claim = claim != nullptr && as_text(response).empty();
  if (response || claim) read_text(record.whole_claim ? *claim : *response, record);
}

}  // namespace assay
