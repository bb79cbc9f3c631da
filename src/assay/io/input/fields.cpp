#include "assay/io/input/fields.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "assay/base/error.h"
#include "assay/base/log.h"

namespace assay {
namespace {

auto letters_of(std::string_view name) {
  return name |
         std::views::filter([](char c) { return c != ' ' && c != '_' && c != '-' && c != '\t'; }) |
         std::views::transform([](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
}

const Json* entry_at_path(const Json& object, std::string_view path) {
  if (const Json* whole = entry(object, path)) return whole;
  const std::size_t dot = path.find('.');
  const Json* outer = dot == std::string_view::npos ? nullptr : entry(object, path.substr(0, dot));
  return outer ? entry_at_path(*outer, path.substr(dot + 1)) : nullptr;
}

}  // namespace

bool same_name(std::string_view one, std::string_view other) {
  return std::ranges::equal(letters_of(one), letters_of(other));
}

bool is_among(std::string_view name, Names names) {
  return std::ranges::any_of(names, [&](std::string_view known) { return same_name(name, known); });
}

const Json* entry(const Json& object, std::string_view name) {
  if (!object.is_object()) return nullptr;
  const Json* alike = nullptr;
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
    if (key == name) return &value;
    if (!alike && same_name(key, name)) alike = &value;
  }
  return alike;
}

const Json* field(const Json& object, std::string_view name) {
  const Json* value = entry(object, name);
  return value && !value->is_null() ? value : nullptr;
}

const Json* first_field(const Json& object, Names names) {
  for (const std::string_view name : names) {
    if (const Json* value = field(object, name)) return value;
  }
  return nullptr;
}

std::string as_text(const Json* value) {
  if (!value || value->is_null()) return "";
  return value->is_string() ? value->get<std::string>() : value->dump();
}

FieldMap::FieldMap(std::span<const std::string> rules, Names roles) {
  for (const std::string& rule : rules) {
    const std::size_t equals = rule.find('=');
    std::string role = rule.substr(0, equals);
    if (role == "evidence") role = "context";
    if (equals == std::string::npos || equals + 1 == rule.size() ||
        std::ranges::count(roles, role) == 0) {
      throw Error("--field {}: give ROLE=NAME, where ROLE is one of {}", rule,
                  fmt::join(roles, ", "));
    }
    if (role != "context" && role != "text" && maps(role)) {
      throw Error("--field {}: {} has a field already; give it once", rule, role);
    }
    names_.emplace(role, rule.substr(equals + 1));
  }
}

bool FieldMap::is_name_of(const std::string& role, std::string_view name) const {
  const auto [first, last] = names_.equal_range(role);
  return std::any_of(first, last, [&](const auto& rule) { return same_name(rule.second, name); });
}

bool FieldMap::has(const Json& object, const std::string& role) const {
  const auto rule = names_.find(role);
  return rule != names_.end() && entry_at_path(object, rule->second) != nullptr;
}

std::vector<const Json*> FieldMap::values(const Json& object, const std::string& role) const {
  std::vector<const Json*> found;
  for (auto [rule, last] = names_.equal_range(role); rule != last; ++rule) {
    const Json* value = entry_at_path(object, rule->second);
    if (!value) {
      throw Error("there is no \"{}\" among the fields {}; mend the row or --field {}=",
                  rule->second, list_fields(object), role);
    }
    found.push_back(value->is_null() ? nullptr : value);
  }
  return found;
}

const Json* FieldMap::value_or(const Json& object, const std::string& role, Names usual) const {
  return maps(role) ? values(object, role).front() : first_field(object, usual);
}

std::string FieldMap::signature() const { return fmt::format("{}", names_); }

std::string list_fields(const Json& object) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : object.items())
    keys.push_back(value.is_null() ? key + " (null)" : key);
  return "[" + first_few(keys) + "]";
}

}  // namespace assay
