#include "assay/recipe/plan.h"

#include <algorithm>

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/recipe/child.h"
#include "assay/recipe/settings.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

class Planner {
 public:
  Planner(Plan& plan, const PlanOptions& options, const InspectCommand& inspect)
      : plan_(&plan), options_(&options), inspect_(&inspect), settings_(plan.recipe) {
    for (const StageEntry& entry : plan.recipe.stages) {
      attempt(entry.name.place, [&] { add_entry(entry); });
      passed_.insert(entry.name.value);
    }
    for (const CompareEntry& entry : plan.recipe.comparisons)
      attempt(entry.stages.place, [&] { add_comparison(entry); });
    for (const std::string& name : options.allows_unset ? std::set<std::string>() : unset_) {
      const Setting& setting = plan.recipe.settings.at(name);
      faults.push_back(fmt::format("{}: {} has no value; give --set {}=… ({})", setting.place, name,
                                   name, setting.about));
    }
  }

  std::vector<std::string> faults;

  // One for each of its members, if it has some.
  std::vector<std::size_t> stages_named(const std::string& name) const {
    const auto [first, last] = by_name_.equal_range(name);
    std::vector<std::size_t> found;
    for (auto each = first; each != last; ++each) found.push_back(each->second);
    if (found.empty() && !passed_.contains(name)) refuse_name(name);
    return found;
  }

 private:
  // An Error is put at the place of the key that was read last.
  template <typename Work>
  void attempt(const std::string& place, const Work& work) {
    place_ = place;
    try {
      work();
    } catch (const Error& error) {
      const std::string fault = place_ + ": " + error.what();
      if (std::ranges::count(faults, fault) == 0) faults.push_back(fault);
      settings_ = Settings(plan_->recipe);
    }
  }

  [[noreturn]] void refuse_name(const std::string& name) const {
    CommandWords known;
    for (const StageEntry& entry : plan_->recipe.stages) {
      if (entry.name.value == name)
        throw Error("this needs the stage {} ({}), which does not come before it; move that up",
                    name, entry.name.place);
      known.push_back(entry.name.value);
    }
    for (const auto& [setting, value] : plan_->recipe.settings) known.push_back(setting);
    throw Error(R"(no setting or stage is named "{}"; {})", name, advice_on(name, known));
  }

  void take_name(const std::string& name) const {
    if (plan_->recipe.settings.contains(name) || passed_.contains(name))
      throw Error(R"(the name "{}" is in use already; choose another)", name);
  }

  void add_entry(const StageEntry& entry) {
    take_name(entry.name.value);
    place_ = entry.when.place;
    const bool is_on = entry.when.value.empty() || settings_.is_on(entry.when.value);
    place_ = entry.each.place;
    const CommandWords members = settings_.expanded(entry.each.value);
    if (!members.empty()) have_members_.insert(entry.name.value);
    for (const std::string& member : members.empty() ? CommandWords{""} : members) {
      const std::string name = entry.name.value + (member.empty() ? "" : "-" + member);
      attempt(entry.each.place, [&] {
        take_name(name);
        add_stage(entry, name, member, is_on);
      });
      if (!member.empty()) passed_.insert(name);
    }
  }

  std::string path_of(std::string name, const std::string& member, Stage& stage) {
    if (name == "out") return stage.output;
    if (name == "here") return plan_->here();
    if (name == "each" && member.empty()) throw Error(R"(${{each}} needs the key "each"; add it)");
    if (name == "each") name = member;
    if (have_members_.contains(name)) {
      if (member.empty() || !passed_.contains(name + "-" + member))
        throw Error("the stage {0} has several outputs; name one, as in ${{{0}-MEMBER}}", name);
      name += "-" + member;
    }
    if (plan_->recipe.settings.contains(name)) {
      const CommandWords own = resolved({{"${" + name + "}"}, place_}, "", stage);
      if (own.size() != 1)
        throw Error(R"(the list {0} is not one member; give each = "${{{0}}}")", name);
      return own[0];
    }
    const std::vector<std::size_t> found = stages_named(name);
    // The other names are still checked.
    if (found.empty()) lacks_stage_ = true;
    if (found.empty()) return "";
    stage.inputs.push_back(plan_->stages[found[0]].product);
    return stage.inputs.back();
  }

  CommandWords resolved(const Placed<CommandWords>& given, const std::string& member,
                        Stage& stage) {
    place_ = given.place;
    CommandWords words = settings_.expanded(given.value);
    for (std::string& word : words) {
      word = unescaped(with_values(
          word, [&](const std::string& name) { return escaped(path_of(name, member, stage)); }));
    }
    return words;
  }

  bool names_own_folder(const StageEntry& entry) {
    bool found = false;
    for (const auto* part : {&entry.command, &entry.environment}) {
      place_ = part->place;
      for (const std::string& word : settings_.expanded(part->value)) {
        with_values(word, [&](const std::string& name) {
          found = found || name == "out";
          return name;
        });
      }
    }
    return found;
  }

  void add_stage(const StageEntry& entry, const std::string& name, const std::string& member,
                 bool is_on) {
    Stage stage{.name = name,
                .label = entry.about.empty() ? name : entry.about,
                .about = entry.about,
                .place = entry.command.place,
                .is_launch = entry.is_launch};
    lacks_stage_ = false;
    settings_.unset.clear();
    if (!member.empty()) {
      path_of(member, "", stage);
      const auto own = by_name_.find(member);
      stage.label = own == by_name_.end() ? member : plan_->stages[own->second].label;
      stage.inputs.clear();
    }
    stage.has_folder = names_own_folder(entry) || entry.is_launch;
    stage.output = plan_->folder / (stage.has_folder ? name : name + ".jsonl");
    const CommandWords needs = resolved(entry.needs, member, stage);
    stage.environment = resolved(entry.environment, member, stage);
    stage.words = resolved(entry.command, member, stage);
    if (!is_on || lacks_stage_) {
      plan_->left_out.push_back(name);
      return;
    }
    unset_.merge(settings_.unset);
    if (stage.words.empty()) throw Error("the command is empty; give one");

    const bool trains = !entry.is_launch && stage.words.size() > 1 && stage.words[0] == "train" &&
                        stage.words[1] != "merge";
    const std::string gives = entry.gives.value_or(trains ? "model" : "");
    stage.product =
        gives.empty() ? stage.output : stage.output / unescaped(settings_.expanded({gives}).at(0));
    if (!gives.empty() && !stage.has_folder)
      throw Error("this stage needs a folder; give it ${{out}}");
    if (entry.is_launch) check_launch(stage);
    if (!entry.is_launch) check_command(stage);
    place_ = entry.needs.place;
    for (const std::string& path : needs) add_input(path, /*must_exist=*/true, stage);

    by_name_.emplace(name, plan_->stages.size());
    if (!member.empty()) by_name_.emplace(entry.name.value, plan_->stages.size());
    plan_->stages.push_back(std::move(stage));
  }

  bool is_to_come(const std::string& path) const {
    return has_unset(path) || path.starts_with((plan_->folder / "").string());
  }

  void add_input(const std::string& path, bool must_exist, Stage& stage) const {
    if (is_to_come(path)) return;
    std::error_code ignored;
    if (fs::exists(path, ignored)) {
      stage.inputs.push_back(path);
    } else if (must_exist) {
      throw Error("there is no file {}; mend the path, or the setting that gives it", path);
    }
  }

  void check_command(Stage& stage) const {
    const CommandUse use =
        (*inspect_)(stage.words, [&](const std::string& path) { return is_to_come(path); });
    stage.spare_flags = use.spare_flags;
    for (const std::string& file : use.files) add_input(file, /*must_exist=*/true, stage);
    for (const std::string& model : use.models)
      add_input(model, model.starts_with('/') || model.starts_with('.'), stage);
    if (options_->seed != 0 && use.spare_flags.contains("--seed"))
      stage.words.insert(stage.words.end(), {"--seed", std::to_string(options_->seed)});
    if (stage.has_folder) return;
    if (!use.spare_flags.contains("--output") || !use.spare_flags.contains("--format"))
      throw Error(
          "this does not write into the run's folder; give it ${{out}}, or leave out any -o "
          "and --format");
    stage.words.insert(stage.words.end(), {"-o", stage.output});
  }

  // Nothing says which of its words are paths.
  void check_launch(Stage& stage) const {
    if (!options_->allows_unset && !is_to_come(stage.words[0]) && !find_program(stage.words[0]))
      throw Error("there is no program {}; install it, or put it on the PATH", stage.words[0]);
    for (const std::string& word : stage.words) {
      const std::string value = word.substr(word.find('=') + 1);
      std::error_code ignored;
      if (fs::is_regular_file(value, ignored) ||
          fs::exists(fs::path(value) / "config.json", ignored))
        add_input(value, /*must_exist=*/false, stage);
    }
  }

  void add_comparison(const CompareEntry& entry) {
    PlannedComparison comparison{entry};
    std::set<std::string> tasks;
    for (const std::string& name : entry.stages.value) {
      for (const std::size_t index : stages_named(name)) {
        const Stage& stage = plan_->stages[index];
        if (stage.has_folder || (entry.means.empty() && stage.words[0] != "eval"))
          throw Error(
              R"({} is no `assay eval`; name one that is, or give "means" for a stage that writes lines)",
              name);
        if (entry.means.empty()) tasks.insert(stage.words[1]);
        comparison.stages.push_back(index);
      }
    }
    if (tasks.size() > 1) throw Error("these are evaluations of several kinds; compare each apart");
    if (!comparison.stages.empty()) plan_->comparisons.push_back(std::move(comparison));
  }

  Plan* plan_;
  const PlanOptions* options_;
  const InspectCommand* inspect_;
  Settings settings_;
  std::string place_;
  std::set<std::string> passed_;  // also if left out
  std::set<std::string> have_members_;
  std::set<std::string> unset_;
  std::multimap<std::string, std::size_t> by_name_;
  bool lacks_stage_ = false;  // the present one needs one that is left out, or had a fault
};

}  // namespace

Plan::Plan(RecipeFile file, const PlanOptions& options, const InspectCommand& inspect)
    : recipe(std::move(file)), folder(fs::weakly_canonical(fs::absolute(options.folder))) {
  if (!folder.has_filename()) folder = folder.parent_path();
  const Planner planner(*this, options, inspect);
  if (planner.faults.size() == 1) throw Error("{}", planner.faults[0]);
  for (const std::string& fault : planner.faults) log_error(fault);
  if (!planner.faults.empty())
    throw Error("{} has {} faults, so nothing was run", recipe.path, planner.faults.size());
  if (options.until.empty()) return;
  const std::vector<std::size_t> last = planner.stages_named(options.until);
  if (last.empty())
    throw Error("--until {} is left out by the settings; name another", options.until);
  stages.resize(last.back() + 1);
  for (PlannedComparison& comparison : comparisons)
    std::erase_if(comparison.stages, [&](std::size_t index) { return index >= stages.size(); });
}

}  // namespace assay
