#include "assay/reward/preset_file.h"

#include <fmt/ranges.h>

#include <filesystem>
#include <ranges>

#include "assay/base/error.h"
#include "assay/base/files.h"
#include "assay/check/belief/tables.h"
#include "assay/io/encoding.h"
#include "assay/io/toml/toml_file.h"

namespace assay {
namespace {

// Every setting, in the form of a term's options.
const Json& schema() {
  static const Json made = [] {
    Json all = Json::parse(R"({
      "version": 1, "base": "", "bounded": false,
      "completion": {"form": ["any", "tags"], "accepts_cut_off": true},
      "checker": {"extractor": ["rules", "verifiable", "atomic", "safe"], "verifier": "",
                  "hits": 10, "search_steps": 0, "scale": ["calibrated", "raw"], "threshold": 0.5,
                  "tables": "published"},
      "labels": {"response": 0.75, "sentence": 0.5},
      "published": {"extractor": "", "verifier": "", "judge": "", "evidence": "", "web": "",
                    "reward_model": ""}})");
    all["checker"]["verifier"] = default_verifier;
    for (const TermKind& kind : term_kinds()) {
      all["terms"][kind.name] = {{"weight", 1}};
      all["terms"][kind.name].update(Json::parse(kind.options));
    }
    return all;
  }();
  return made;
}

bool is_in_range(std::string_view name, double value) {
  static const std::map<std::string_view, std::pair<double, double>> ranges = {
      {"cap", {1, 1e6}},       {"free", {0, 1e9}},        {"gamma", {0, 1e6}},
      {"hits", {1, 100}},      {"k", {1, 1e6}},           {"response", {0, 1}},
      {"sentence", {0, 1}},    {"search_steps", {0, 20}}, {"smoothing", {0, 1e6}},
      {"threshold", {1e-6, 1}}};
  const auto [least, most] = ranges.contains(name) ? ranges.at(name) : std::pair(-1e6, 1e6);
  if (value >= least && value <= most) return true;
  throw Error("{} is {}; give a number from {} to {}", name, value, least, most);
}

Json value_of(std::string_view name, const toml::node& node, const Json& form) {
  if (form.is_boolean() && node.is_boolean()) return node.value_or(false);
  if (form.is_number() && node.is_number() && is_in_range(name, node.value_or(0.0)))
    return node.value_or(0.0);
  std::string text = node.value_or(std::string());
  const auto is_it = [&](const Json& choice) { return choice == Json(text); };
  if (node.is_string() &&
      (form.is_string() || (form.is_array() && std::ranges::any_of(form, is_it))))
    return text;
  if (form.is_array()) throw Error("{} is unknown here; give one of {}", name, form.dump());
  throw Error("{} is of the wrong kind; give a {}", name,
              form.is_object() ? "table" : form.type_name());
}

std::string names_in_table(const Json& form) {
  std::vector<std::string> names;
  for (const auto& [name, value] : form.items()) names.push_back(name);
  return fmt::format("{}", fmt::join(names, ", "));
}

// Lays one file or one --set over the settings so far.
struct Layer {
  std::string origin;
  bool has_lines = true;

  void apply(const toml::table& table, const Json& form, Json& settings) const {
    if (settings.is_null()) settings = Json::object();
    for (const auto& [key, node] : table) {
      const std::string name(key.str());
      if (!form.contains(name))
        throw Error("{}: there is no setting \"{}\" here; choose among {}", place(node.source()),
                    name, names_in_table(form));
      if (node.is_table() && form[name].is_object()) {
        apply(*node.as_table(), form[name], settings[name]);
        continue;
      }
      try {
        settings[name] = value_of(name, node, form[name]);
      } catch (const Error& error) {
        throw Error("{}: {}", place(node.source()), error.what());
      }
    }
  }

  std::string place(const toml::source_region& region) const {
    return has_lines ? place_of(origin, region) : origin;
  }
};

void apply_file(const std::string& origin, std::string_view text, Json& settings) {
  const Layer layer{origin};
  const toml::table table = read_toml(text, origin, Preset::version);
  if (const auto base = table["base"].value<std::string>()) {
    if (!built_in_presets().contains(*base))
      throw Error("{}: the base \"{}\" is unknown; choose one that `assay presets` lists", origin,
                  *base);
    apply_file(*base, built_in_preset(*base), settings);
  }
  layer.apply(table, schema(), settings);
}

void apply_change(const std::string& change, Json& settings) {
  const Layer layer{"--set " + change, /*has_lines=*/false};
  const std::size_t equals = change.find('=');
  if (equals == std::string::npos || change.starts_with("base"))
    throw Error("{}: give a setting and its value, as in terms.detail.weight=0.01", layer.origin);
  toml::table table;
  try {
    table = read_toml(change, layer.origin, Preset::version);
  } catch (const Error&) {
    // A shell takes the quotes off a word.
    table = read_toml(change.substr(0, equals + 1) + Json(change.substr(equals + 1)).dump(),
                      layer.origin, Preset::version);
  }
  layer.apply(table, schema(), settings);
}

Json with_defaults(const Json& given, const Json& form) {
  Json all = Json::object();
  for (const auto& [name, value] : form.items())
    all[name] = given.value(name, value.is_array() ? value.front() : value);
  return all;
}

// A term without weight is still shown, if it costs nothing more.
std::vector<Term> terms_of(const Json& given) {
  Preset weighted;
  std::vector<Term> terms;
  for (const TermKind& kind : term_kinds()) {
    if (!given.contains(kind.name)) continue;
    const Json options = with_defaults(given[kind.name], schema()["terms"][kind.name]);
    terms.push_back({&kind, options["weight"], options});
    if (terms.back().weight != 0) weighted.terms.push_back(terms.back());
  }
  std::erase_if(terms, [&](const Term& term) {
    return term.kind->need != Need::nothing && !weighted.needs(term.kind->need);
  });
  return terms;
}

BeliefTables tables_named(const std::string& name, const std::filesystem::path& folder) {
  if (name == "published") return published_belief_tables();
  return name == "default" ? default_belief_tables() : read_belief_tables(folder / name);
}

Preset preset_of(const Json& settings, const std::filesystem::path& path) {
  const auto section = [&](const char* name) {
    return with_defaults(settings.value(name, Json::object()), schema()[name]);
  };
  const Json completion = section("completion");
  const Json checker = section("checker");
  Preset preset{
      .name = path.stem(),
      .form = completion["form"] == "tags" ? Form::tags : Form::any,
      .accepts_cut_off = completion["accepts_cut_off"],
      .is_bounded = settings.value("bounded", false),
      .checker = {checker["extractor"], checker["verifier"], checker["hits"],
                  checker["search_steps"], checker["scale"] == "raw", checker["threshold"]},
      .tables = tables_named(checker["tables"], path.parent_path()),
      .terms = terms_of(settings.value("terms", Json::object())),
      .published = settings.value("published", Json::object()),
      .settings = settings};
  if (preset.terms.empty())
    throw Error("{} has no term with a weight; add one such as [terms.precision], or a base",
                path.string());
  if (settings.contains("labels")) {
    if (preset.term("f1") == nullptr)
      throw Error("{}: labels go by F1@K; add [terms.f1]", path.string());
    preset.labels = {section("labels")["response"], section("labels")["sentence"]};
  }
  return preset;
}

}  // namespace

const std::map<std::string, std::string_view>& built_in_presets() {
  static const std::map<std::string, std::string_view> presets = {
#include "presets.inc"
  };
  return presets;
}

std::string_view built_in_preset(const std::string& name) {
  if (built_in_presets().contains(name)) return built_in_presets().at(name);
  throw Error("there is no preset \"{}\"; choose among {}, or give a TOML file", name,
              fmt::join(std::views::keys(built_in_presets()), ", "));
}

Preset read_preset(const std::string& preset, std::span<const std::string> changes) {
  const bool is_file =
      !built_in_presets().contains(preset) && (preset.find_first_of("./") != std::string::npos);
  Json settings = Json::object();
  apply_file(preset,
             is_file ? decode_text(read_file(preset)).text : std::string(built_in_preset(preset)),
             settings);
  for (const std::string& change : changes) apply_change(change, settings);
  return preset_of(settings, preset);
}

}  // namespace assay
