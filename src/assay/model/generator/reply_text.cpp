#include "assay/model/generator/reply_text.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>
#include <numeric>
#include <ranges>

#include "assay/io/ascii.h"
#include "assay/text/pattern.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

using Labels = std::span<const std::string>;
constexpr auto nowhere = std::string_view::npos;

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (const auto part : std::views::split(text, '\n')) {
    const std::string_view line = scan::trim({part.begin(), part.end()});
    if (!line.empty() && !line.starts_with("```")) lines.push_back(line);
  }
  return lines;
}

std::string unquoted(std::string_view item) {
  if (!item.starts_with('"')) return std::string(item);
  const auto value = nlohmann::json::parse(item, nullptr, /*allow_exceptions=*/false);
  return value.is_string() ? scan::on_one_line(value.get<std::string>()) : std::string(item);
}

struct Named {
  std::size_t label;
  const char* at;  // in the reply's text
  std::string reasoning;
};

// The label that `line` holds, alone or, if `may_go_on`, before a mark that ends a phrase.
std::optional<Named> label_on(std::string_view line, Labels labels, bool may_go_on) {
  static const Pattern opening(R"([*#`"' ]{0,8}(?:(?:final )?answer[* ]{0,3}:[*`"' ]{0,8})?)");
  static const Pattern ending(R"([*`"'.! ]{0,8}$)");
  static const Pattern pause(R"([*`"']{0,4}(?:[.,:;!] | [-–—(]))");
  line.remove_prefix(opening.prefix_of(line));
  const std::string lower = scan::ascii_lower(line);
  std::optional<Named> found;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (!lower.starts_with(scan::ascii_lower(labels[i]))) continue;
    const std::string_view rest = line.substr(labels[i].size());
    const bool ends = rest.empty() || ending.opens(rest) || (may_go_on && pause.opens(rest));
    if (ends && (!found || labels[i].size() > labels[found->label].size()))
      found = {i, std::to_address(line.begin())};
  }
  return found;
}

std::optional<Named> label_in_json(std::string_view answer, Labels labels) {
  const auto object = nlohmann::json::parse(answer, nullptr, /*allow_exceptions=*/false);
  const auto text_of = [&](const char* key) {
    return object.contains(key) && object.at(key).is_string() ? object.at(key).get<std::string>()
                                                              : "";
  };
  const auto label = std::ranges::find(labels, text_of("answer"));
  if (label == labels.end()) return std::nullopt;
  const std::size_t at = answer.rfind('"' + *label + '"');
  return Named{static_cast<std::size_t>(label - labels.begin()),
               at == nowhere ? nullptr : &answer[at + 1], text_of("reasoning")};
}

std::optional<Named> label_in(std::string_view answer, Labels labels, bool with_reasoning) {
  if (answer.starts_with('{')) return label_in_json(answer, labels);
  static const Pattern block(R"(^<answer>([^<]{1,200})</answer>$)");
  if (const auto inner = block.find(answer, 1))
    return label_on(scan::trim(inner->of(answer)), labels, /*may_go_on=*/false);
  const std::vector<std::string_view> lines = lines_of(answer);
  if (lines.empty()) return std::nullopt;
  auto named = label_on(with_reasoning ? lines.back() : lines.front(), labels, !with_reasoning);
  if (!named) return std::nullopt;
  for (const std::string_view line : lines) {
    const auto other = label_on(line, labels, /*may_go_on=*/line.data() == lines.front().data());
    if (other && other->label != named->label) return std::nullopt;
  }
  if (with_reasoning) named->reasoning = scan::trim({answer.begin(), lines.back().begin()});
  return named;
}

const ScoredToken* token_at(const Reply& reply, const char* at) {
  std::string joined;
  for (const ScoredToken& token : reply.tokens) joined += token.text;
  // From the end, since the tokens may include reasoning that the text lacks.
  const std::string_view rest = scan::trim({at, reply.text.data() + reply.text.size()});
  std::size_t offset = joined.rfind(rest);
  for (const ScoredToken& token : reply.tokens) {
    if (offset < token.text.size()) return &token;
    if (offset != nowhere) offset -= token.text.size();
  }
  return nullptr;
}

// Case and a leading space make no difference. A token that could start two labels counts for none.
std::vector<double> masses_of(const ScoredToken& chosen, Labels labels) {
  std::vector<ScoredToken> tokens = chosen.rivals;
  if (std::ranges::count(tokens, chosen.text, &ScoredToken::text) == 0)
    tokens.push_back({chosen.text, chosen.log_probability});
  std::vector<double> masses(labels.size());
  for (const ScoredToken& token : tokens) {
    const std::string start = scan::ascii_lower(ascii::trim(token.text, " \n*\"'`"));
    const auto is_started = [&](const std::string& label) {
      return scan::ascii_lower(label).starts_with(start);
    };
    if (!start.empty() && std::ranges::count_if(labels, is_started) == 1)
      masses[std::ranges::find_if(labels, is_started) - labels.begin()] +=
          std::exp(token.log_probability);
  }
  return masses;
}

}  // namespace

std::string_view answer_in(std::string_view text) {
  text = scan::trim(text);
  // A template may have opened the block in the prompt.
  const bool opens = text.starts_with("<think>");
  const std::string_view closing = opens ? "</think>" : "\n</think>";
  const std::size_t end = text.find(closing);
  if (end == nowhere) return opens ? "" : text;
  return scan::trim(text.substr(end + closing.size()));
}

std::string_view thinking_in(std::string_view text) {
  constexpr std::string_view opening = "<think>";
  text = scan::trim(text);
  const std::size_t end = text.find("</think>");
  if (!text.starts_with(opening) || end == nowhere) return "";
  return scan::trim(text.substr(opening.size(), end - opening.size()));
}

std::size_t first_stop_in(std::string_view text, std::span<const std::string> stops) {
  std::size_t first = nowhere;
  for (const std::string& stop : stops) first = std::min(first, text.find(stop));
  return first;
}

std::vector<std::string> items_in(std::string_view text) {
  static const Pattern bullet(R"((?:[-*•–]|\(?\d{1,3}[.)])\s{1,8})");
  static const Pattern aside(R"([*(]{0,2}note[*]{0,2}:)");
  std::vector<std::string_view> lines = lines_of(answer_in(text));
  const bool is_list =
      std::ranges::any_of(lines, [](std::string_view line) { return bullet.opens(line); });
  std::vector<std::string> items;
  for (const std::string_view line : lines) {
    if (is_list && !bullet.opens(line)) continue;
    const std::string_view item = line.substr(bullet.prefix_of(line));
    if (scan::has_words(item) && !item.ends_with(':') && !aside.opens(item))
      items.push_back(unquoted(item));
  }
  return items;
}

std::optional<Choice> choice_in(const Reply& reply, Labels labels, bool with_reasoning) {
  const auto named = label_in(answer_in(reply.text), labels, with_reasoning);
  if (!named) return std::nullopt;
  const ScoredToken* token = named->at ? token_at(reply, named->at) : nullptr;
  std::vector<double> masses =
      token ? masses_of(*token, labels) : std::vector<double>(labels.size());
  if (masses[named->label] == 0) {
    std::ranges::fill(masses, 0);
    masses[named->label] = 1;
  }
  const double total = std::reduce(masses.begin(), masses.end());
  for (double& mass : masses) mass /= total;
  return Choice{masses, named->reasoning.empty() ? reply.reasoning : named->reasoning};
}

}  // namespace assay
