#include "assay/model/generator/prompts.h"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

#include "assay/base/files.h"
#include "assay/io/ascii.h"
#include "assay/io/encoding.h"
#include "assay/model/generator/attempts.h"
#include "assay/model/generator/reply_text.h"
#include "assay/text/pattern.h"
#include "assay/text/replaced.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

constexpr std::size_t least_room_for_a_list = 128;

// `text` with what `value_of` gives for each name. What it gives is not read again.
template <typename ValueOf>
std::string substituted(std::string_view text, const ValueOf& value_of) {
  static const Pattern place(R"(\{\{ ?\w{1,40} ?\}\})");
  std::string result;
  while (const auto found = place.find(text)) {
    result += text.substr(0, found->begin);
    result += value_of(std::string(ascii::trim(found->of(text), "{} ")));
    text.remove_prefix(found->end);
  }
  return result.append(text);
}

std::set<std::string> names_in(std::string_view text) {
  std::set<std::string> names;
  substituted(text, [&](const std::string& name) { return *names.insert(name).first; });
  return names;
}

std::vector<Message> turns_in(std::string_view text) {
  std::vector<Message> turns = {{"user", ""}};
  for (const auto part : std::views::split(text, '\n')) {
    std::string_view line(part.begin(), part.end());
    if (line.ends_with('\r')) line.remove_suffix(1);
    const std::string mark = scan::ascii_lower(ascii::trim(line));
    if (mark == "[system]" || mark == "[user]" || mark == "[assistant]") {
      turns.push_back({std::string(ascii::trim(mark, "[]")), ""});
    } else {
      turns.back().content.append(line).append("\n");
    }
  }
  for (Message& turn : turns) turn.content = std::string(ascii::trim(turn.content));
  std::erase_if(turns, [](const Message& turn) { return turn.content.empty(); });
  return turns;
}

void require_same_values(const std::string& file, std::string_view text,
                         std::string_view original) {
  const std::set<std::string> known = names_in(original);
  const std::set<std::string> used = names_in(text);
  for (const std::string& name : used) {
    if (!known.contains(name))
      throw Error("{}: this prompt has no value {{{{{}}}}}; use only these: {}", file, name,
                  fmt::join(known, ", "));
  }
  const std::set<std::string> surroundings = {"question", "before", "after"};
  for (const std::string& name : known) {
    if (!used.contains(name) && !surroundings.contains(name))
      throw Error("{}: the model would never see the {}; put {{{{{}}}}} where it belongs", file,
                  name, name);
  }
}

std::string quoted(const std::string& text) {
  const std::string result =
      nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  // JSON's own escape, which keeps "</think>" from being that tag.
  return replaced(result, "</", "<\\/");
}

Task<std::vector<std::string>> items_from(Generator* generator, GenerateRequest request) {
  const Reply reply = co_await usable_reply(*generator, std::move(request));
  co_return items_in(reply.text);
}

}  // namespace

const std::map<std::string, std::string_view>& Prompts::built_in() {
  static const std::map<std::string, std::string_view> texts = {
#include "prompts.inc"
  };
  return texts;
}

std::string_view Prompts::built_in(const std::string& name) {
  if (built_in().contains(name)) return built_in().at(name);
  throw Error("there is no prompt \"{}\"; choose one of {}", name,
              fmt::join(std::views::keys(built_in()), ", "));
}

Prompts::Prompts(std::span<const std::string> rules) {
  for (const auto& [name, text] : built_in()) turns_[name] = turns_in(text);
  for (const std::string& rule : rules) {
    const std::size_t equals = rule.find('=');
    if (equals == std::string::npos)
      throw Error("--prompt {} names no file; give it as NAME=FILE", rule);
    const std::string name = rule.substr(0, equals);
    const std::string file = rule.substr(equals + 1);
    const std::string_view original = built_in(name);
    const std::string text = decode_text(read_file(file)).text;
    require_same_values(file, text, original);
    turns_[name] = turns_in(text);
    replaced_[name] = text;
  }
}

std::set<std::string> Prompts::values_of(const std::string& name) {
  return names_in(built_in(name));
}

Prompts Prompts::with_those_of(const std::string& model, const Values& texts) const {
  Prompts prompts = *this;
  for (const auto& [name, text] : texts) {
    if (!prompts.replaced_.emplace(name, text).second) continue;
    require_same_values(fmt::format("the prompt {} of {}", name, model), text, built_in(name));
    prompts.turns_[name] = turns_in(text);
  }
  return prompts;
}

Conversation Prompts::fill(const std::string& name, const Values& values) const {
  Conversation conversation{turns_.at(name)};
  for (Message& turn : conversation.messages)
    turn.content =
        substituted(turn.content, [&](const std::string& key) { return quoted(values.at(key)); });
  return conversation;
}

Task<std::vector<std::string>> PromptedModel::list(
    const std::string& prompt, const Prompts::Values& values, std::size_t max_tokens,
    std::function<bool(const std::vector<std::string>&)> accepts) const {
  GenerateRequest request{.conversation = prompts->fill(prompt, values),
                          .max_tokens = max_tokens,
                          .least_room = least_room_for_a_list,
                          .is_usable = [accepts = std::move(accepts)](const Reply& reply) {
                            return accepts(items_in(reply.text));
                          }};
  request.conversation.thinking = false;
  return items_from(generator, std::move(request));
}

Task<Choice> PromptedModel::choose(const std::string& prompt, const Prompts::Values& values,
                                   std::vector<std::string> labels, bool with_reasoning) const {
  return generator->choose({prompts->fill(prompt, values), std::move(labels), with_reasoning});
}

}  // namespace assay
