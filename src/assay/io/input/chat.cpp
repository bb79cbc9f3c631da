#include "assay/io/input/chat.h"

#include <algorithm>
#include <array>

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/io/input/fields.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

using namespace std::string_view_literals;

const scan::WordSet assistant_roles("ai assistant gpt model");
const scan::WordSet user_roles("human user");
const scan::WordSet other_roles("developer function system tool");
constexpr std::array content_names = {"content"sv, "value"sv, "refusal"sv};

// Empty if `turn` is none.
std::string role_of(const Json& turn) {
  if (const Json* role = field(turn, "role")) return as_text(role);
  constexpr std::array other_names = {"from"sv, "type"sv};
  const std::string role = as_text(first_field(turn, other_names));
  return assistant_roles.has(role) || user_roles.has(role) || other_roles.has(role) ? role : "";
}

std::string usual_name_of(const std::string& role) {
  if (assistant_roles.has(role)) return "assistant";
  if (user_roles.has(role)) return "user";
  const std::string name = scan::ascii_lower(role);
  return name == "developer" ? "system" : name;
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
  const Json* content = first_field(message, content_names);
  if (!content || !content->is_array()) return as_text(content);
  std::string text;
  for (const Json& part : *content) {
    const std::string next = part_text(part, record);
    text += (text.empty() || next.empty() ? "" : "\n\n") + next;
  }
  return text;
}

}  // namespace

bool is_chat(const Json* value) {
  return value != nullptr && value->is_array() && !value->empty() &&
         !role_of(value->front()).empty();
}

bool ends_with_answer(const Json* chat) {
  return is_chat(chat) && assistant_roles.has(role_of(chat->back()));
}

void read_chat(const Json& messages, bool has_response, Record& record) {
  if (!messages.is_array() ||
      std::ranges::any_of(messages, [](const Json& turn) { return role_of(turn).empty(); })) {
    throw Error(
        R"("messages" is not a list of turns; give each as {{"role": ..., "content": ...}})");
  }
  std::size_t checked = messages.size();
  for (std::size_t i = 0; i < messages.size() && !has_response; ++i) {
    if (assistant_roles.has(role_of(messages[i]))) checked = i;
  }
  if (!has_response && checked == messages.size()) {
    throw Error(R"("messages" has no assistant turn; add the answer to check)");
  }
  for (std::size_t i = 0; i < messages.size(); ++i) {
    const std::string text = content_of(messages[i], record);
    const bool from_user = user_roles.has(role_of(messages[i]));
    const bool from_assistant = assistant_roles.has(role_of(messages[i]));
    record.messages.push_back({usual_name_of(role_of(messages[i])), text});
    if (i == checked) {
      record.text = text;
    } else if (!from_assistant) {
      if (!record.context) record.context.emplace();
      record.context->push_back({.source = fmt::format("messages[{}]", i), .text = text});
    }
    if (i < checked && (from_user || from_assistant)) {
      record.history += text + "\n\n";
      if (from_user) record.prompt = text;
    }
  }
}

}  // namespace assay
