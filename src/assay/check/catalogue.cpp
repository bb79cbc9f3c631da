#include "assay/check/catalogue.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "assay/base/error.h"
#include "assay/io/json_file.h"
#include "assay/model/hub/hub.h"
#include "assay/model/input_layout.h"
#include "assay/text/language.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

constexpr int format_version = 1;

// "owner/name" for an id or a snapshot of Hugging Face's cache, and a folder's own name otherwise.
std::string short_name(const std::string& model) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(model, ignored))
    return scan::ascii_lower(model.substr(0, model.find('@')));
  const std::filesystem::path folder = (std::filesystem::absolute(model) / "").lexically_normal();
  for (const std::string part : folder) {
    constexpr std::string_view prefix = "models--";
    const std::size_t joint = part.find("--", prefix.size());
    if (part.starts_with(prefix) && joint != std::string::npos)
      return scan::ascii_lower(part.substr(prefix.size(), joint - prefix.size()) + "/" +
                               part.substr(joint + 2));
  }
  return scan::ascii_lower(folder.parent_path().filename().string());
}

template <typename Value>
void read_value(const Json& json, const char* key, Value& value, const std::string& place,
                const char* wanted) {
  try {
    if (json.contains(key)) json[key].get_to(value);
  } catch (const Json::exception&) {
    throw Error("{}: \"{}\" must be {}; mend it", place, key, wanted);
  }
}

void refuse_bad_values(const CheckerEntry& entry, const std::string& place) {
  for (const std::string_view slot : {InputLayout::first_slot, InputLayout::second_slot}) {
    const std::size_t at = entry.input.find(slot);
    if (!entry.input.empty() && (at == std::string::npos || at != entry.input.rfind(slot)))
      throw Error("{}: \"input\" must hold {} once; mend it", place, slot);
  }
  if (!entry.answer_tokens.empty() && (entry.answer_tokens.size() != entry.labels.size() ||
                                       std::ranges::min(entry.answer_tokens) < 0))
    throw Error(R"({}: "answer_tokens" must be one token id for each of "labels"; mend it)", place);
  if (entry.rereads_from < 0 || entry.rereads_from > 0.5)
    throw Error(R"({}: "rereads_from" must be from 0 to 0.5; mend it)", place);
}

CheckerEntry entry_from(const std::string& name, const Json& json, const std::string& place) {
  constexpr std::array<std::string_view, 10> keys = {
      "licence",       "parameters", "languages",   "base",    "input",
      "answer_tokens", "labels",     "calibration", "members", "rereads_from"};
  if (!json.is_object()) throw Error("{} must be an object; mend it", place);
  for (const auto& [key, value] : json.items()) {
    if (std::ranges::count(keys, key) == 0)
      throw Error("{}: \"{}\" is unknown; use {}", place, key, fmt::join(keys, ", "));
  }
  CheckerEntry entry{name};
  read_value(json, "licence", entry.licence, place, "text");
  read_value(json, "parameters", entry.parameters, place, "a number");
  read_value(json, "languages", entry.languages, place, R"(a list such as ["en", "de"])");
  read_value(json, "base", entry.base, place, "a model's id or folder");
  read_value(json, "input", entry.input, place, "text");
  read_value(json, "answer_tokens", entry.answer_tokens, place, "a list of token ids");
  read_value(json, "labels", entry.labels, place, "a list of names");
  read_value(json, "members", entry.members, place, "a list of models");
  read_value(json, "rereads_from", entry.rereads_from, place, "a number");
  for (std::string& language : entry.languages) {
    const auto code = language_code(language);
    if (!code) throw Error("{}: \"{}\" is no language; give a code such as de", place, language);
    language = *code;
  }
  if (json.contains("calibration"))
    entry.calibration = Calibration::from_json(json["calibration"], place + ", \"calibration\"");
  refuse_bad_values(entry, place);
  return entry;
}

}  // namespace

std::string input_of(const Config& config, const CheckerEntry& entry) {
  return entry.input.empty() ? config.text(input_key, "") : entry.input;
}

bool is_same_model(const std::string& one, const std::string& other) {
  const std::string first = short_name(one);
  const std::string second = short_name(other);
  return first == second || first.ends_with("/" + second) || second.ends_with("/" + first);
}

std::optional<std::uintmax_t> cached_bytes(const CheckerEntry& entry) {
  if (entry.members.empty()) return cached_bytes(entry.name);
  std::uintmax_t sum = 0;
  for (const std::string& member : entry.members) {
    const std::optional<std::uintmax_t> bytes = cached_bytes(member);
    if (!bytes) return std::nullopt;
    sum += *bytes;
  }
  return sum;
}

Catalogue::Catalogue(std::span<const std::string> files) {
  static const std::map<std::string, std::string_view> built_in = {
#include "models.inc"
  };
  add(Json::parse(built_in.at("checkers")), "models/checkers.json");
  for (const std::string& file : files) add(read_json_file(file), file);
}

void Catalogue::add(const Json& json, const std::string& place) {
  if (!json.is_object() || !json.value("checkers", Json()).is_object()) {
    throw Error(
        R"({} lists no checkers; write it as {{"version": 1, "checkers": {{"NAME": {{…}}}}}})",
        place);
  }
  require_version(json, format_version, place);
  for (const auto& [name, value] : json["checkers"].items()) {
    std::erase_if(entries_, [&](const CheckerEntry& entry) { return entry.name == name; });
    entries_.push_back(entry_from(name, value, fmt::format("{}, checker {}", place, name)));
  }
}

CheckerEntry Catalogue::entry_of(const std::string& model) const {
  for (const CheckerEntry& entry : entries_ | std::views::reverse) {
    if (is_same_model(entry.name, model)) return entry;
  }
  return {model};
}

}  // namespace assay
