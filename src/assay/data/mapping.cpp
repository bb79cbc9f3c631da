#include "assay/data/mapping.h"

#include "assay/base/error.h"
#include "assay/data/condition.h"
#include "assay/io/input/request.h"
#include "assay/model/generator/prompts.h"

namespace assay {
namespace {

constexpr int most_groups = 9;

std::pair<std::string, std::string> sides_of(const std::string& rule, const char* flag,
                                             const char* form) {
  const std::size_t equals = rule.find('=');
  if (equals == 0 || equals == std::string::npos)
    throw Error("{} {}: give it as {}", flag, rule, form);
  return {rule.substr(0, equals), rule.substr(equals + 1)};
}

// A template that is one placeholder keeps its value's type. What is put in is not read again.
Json filled(std::string_view text, const Row& row, const Json& groups) {
  static const Pattern mark(R"(\{\{|\}\}|\{[^{}]{1,200}\})");
  std::string result;
  for (std::string_view rest = text;;) {
    const std::optional<Span> found = mark.find(rest);
    if (!found) return result.append(rest);
    result += rest.substr(0, found->begin);
    const std::string_view name = found->of(rest).substr(1, found->size() - 2);
    if (name.empty()) {
      result += rest[found->begin];
    } else {
      const Json* group = field(groups, name);
      const Json& value = group ? *group : required_value(row, name);
      if (found->size() == text.size()) return value;
      result += flat_text(&value);
    }
    rest.remove_prefix(found->end);
  }
}

// Null if there is no match.
Json groups_in(const std::string& text, const Pattern& pattern) {
  Json groups;
  for (int number = 0; number <= most_groups; ++number) {
    if (const auto span = pattern.find(text, number))
      groups[std::to_string(number)] = span->of(text);
  }
  return groups;
}

void add_prompts(Rows& rows, const std::string& rule) {
  const std::string name = rule.substr(0, rule.find('='));
  const Prompts prompts(name == rule ? std::vector<std::string>() : std::vector{rule});
  for (Row& row : rows) {
    Prompts::Values values;
    for (const std::string& value : Prompts::values_of(name))
      values[value] = flat_text(&required_value(row, value));
    row.fields["prompt"] = chat_of(prompts.fill(name, values).messages);
  }
}

void keep_only(Row& row, std::span<const std::string> names) {
  Json fields = Json::object();
  if (const Json* id = field(row.fields, "id")) fields["id"] = *id;
  for (const std::string& name : names) fields[name] = required_value(row, name);
  row.fields = std::move(fields);
}

Json verl_row(Json fields, Json chat, const std::string& question) {
  for (const char* name : {"prompt", "messages"}) fields.erase(name);
  fields["prompt"] = question;
  constexpr auto truth_names = std::to_array<std::string_view>({"answers", "label", "reference"});
  const Json* truth = first_field(fields, truth_names);
  return {{"data_source", "assay"},
          {"prompt", std::move(chat)},
          {"reward_model", {{"style", "rule"}, {"ground_truth", truth ? *truth : Json("")}}},
          {"extra_info", fields}};
}

}  // namespace

Rows mapped(Rows rows, const MapOptions& options, Drops& drops) {
  std::string matched;
  std::unique_ptr<Pattern> pattern;
  if (!options.match.empty()) {
    const auto [name, expression] = sides_of(options.match, "--match", "FIELD=REGEX");
    matched = name;
    pattern = pattern_of(expression, "--match");
  }
  Rows kept;
  for (Row& row : rows) {
    const Json groups =
        pattern ? groups_in(flat_text(&required_value(row, matched)), *pattern) : Json();
    if (pattern && groups.is_null()) {
      drops.add(row, fmt::format(R"(its "{}" does not --match)", matched));
      continue;
    }
    for (const std::string& rule : options.rules) {
      const auto [name, text] = sides_of(rule, "--set", "NAME=TEMPLATE");
      row.fields[name] = filled(text, row, groups);
    }
    kept.push_back(std::move(row));
  }
  if (!options.prompt.empty()) add_prompts(kept, options.prompt);
  for (Row& row : kept) {
    if (!options.kept.empty()) keep_only(row, options.kept);
  }
  return kept;
}

void lay_out(Rows& rows, Layout layout, const std::string& system) {
  for (Row& row : rows) {
    Json& fields = row.fields;
    if ((layout == Layout::plain && system.empty()) ||
        (!field(fields, "prompt") && !field(fields, "messages")))
      continue;
    const Record record = query_of(row);
    if (layout == Layout::verl) {
      if (field(fields, "completion") || field(fields, "chosen"))
        throw Error(
            "--layout verl is for the prompts of RL, and these rows have answers to learn; "
            "leave it out");
      fields = verl_row(fields, chat_of(messages_of(record, system)), record.prompt);
    } else if (field(fields, "prompt")) {
      fields["prompt"] = chat_of(messages_of(record, system));
      for (const char* name : {"completion", "chosen", "rejected"}) {
        if (fields.contains(name) && fields[name].is_string())
          fields[name] = chat_of(std::array{Message{"assistant", fields[name]}});
      }
    }
  }
}

}  // namespace assay
