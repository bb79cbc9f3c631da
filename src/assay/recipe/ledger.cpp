#include "assay/recipe/ledger.h"

#include <algorithm>
#include <cmath>
#include <fstream>

#include "assay/base/error.h"
#include "assay/base/files.h"
#include "assay/base/hash.h"
#include "assay/base/log.h"
#include "assay/io/ascii.h"
#include "assay/io/json_file.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr const char* ledger_name = "recipe.json";
constexpr const char* lock_name = "recipe.lock";
constexpr const char* ledger_format = "assay-recipe-run";
constexpr int ledger_version = 1;

void require_own(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure)
    throw Error("{}: cannot make this folder ({}); give another --out", folder.string(),
                failure.message());
  const bool is_own = fs::exists(folder / ledger_name) || fs::exists(folder / lock_name);
  if (!is_own && !fs::is_empty(folder))
    throw Error("{} is not empty, and no recipe has run there; give another --out",
                folder.string());
}

bool is_sound(const Json& json) {
  const auto is_entry = [](const Json& each) {
    return each.is_object() && each.value("key", Json()).is_string() &&
           each.value("finished", Json()).is_boolean() &&
           each.value("seconds", Json()).is_number() && each.value("status", Json()).is_number();
  };
  return json.value("stages", Json()).is_object() && json.value("files", Json()).is_object() &&
         std::ranges::all_of(json.at("stages"), is_entry);
}

std::string processor_name() {
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("model name"))
      return std::string(ascii::trim(line.substr(line.find(':') + 1)));
  }
  return "an unknown processor";
}

std::string hash_of_file(const fs::path& path) {
  constexpr std::size_t block_bytes = 1 << 20;
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw Error("{}: cannot read it; check its permissions", path.string());
  std::string block(block_bytes, '\0');
  std::uint64_t hash = 0;
  while (stream.read(block.data(), block_bytes).gcount() > 0)
    hash = hash64(std::string_view(block).substr(0, stream.gcount()), hash);
  return fmt::format("{:016x}", hash);
}

// So that a folder may be moved.
std::string without_folder(std::string word, const fs::path& folder, const char* name) {
  const std::string prefix = (folder / "").string();
  for (std::size_t at = 0; (at = word.find(prefix, at)) != std::string::npos; ++at)
    word.replace(at, prefix.size(), name);
  return word;
}

}  // namespace

Ledger::Ledger(const Plan& plan) : plan_(&plan) {
  require_own(plan.folder);
  lock_.emplace(plan.folder / lock_name, "waiting for another run in " + plan.folder.string());
  const fs::path path = plan.folder / ledger_name;
  if (!fs::exists(path)) {
    json_ = {{"format", ledger_format},
             {"version", ledger_version},
             {"stages", Json::object()},
             {"files", Json::object()}};
    save();
    return;
  }
  json_ = Json::parse(read_file(path), nullptr, /*allow_exceptions=*/false);
  const bool is_ledger = json_.is_object() && json_.value("format", Json()) == ledger_format;
  if (is_ledger) require_version(json_, ledger_version, path.string());
  if (!is_ledger || !is_sound(json_))
    throw Error("{} is damaged; put a copy in its place, or delete it to run every stage again",
                path.string());
}

std::string Ledger::fingerprint_of(const fs::path& path) {
  Hasher hasher(Hasher::Kind::sha256);
  for (const fs::path& file : content_files(path)) {
    // A large file is read again only if its size or date has changed.
    const std::string stamp = fmt::format("{} {} ", fs::file_size(file),
                                          fs::last_write_time(file).time_since_epoch().count());
    Json& known = json_["files"][sha256(fs::absolute(file).string())];
    if (!known.is_string() || !known.get<std::string>().starts_with(stamp))
      known = stamp + hash_of_file(file);
    hasher.add(file.lexically_relative(path).string() + '\0')
        .add(known.get<std::string>().substr(stamp.size()));
  }
  return hasher.finish();
}

std::string Ledger::key_of(const Stage& stage) {
  Hasher hasher(Hasher::Kind::sha256);
  for (const CommandWords* words : {&stage.words, &stage.environment}) {
    for (const std::string& word : *words) {
      hasher.add(
          without_folder(without_folder(word, plan_->folder, "$run"), plan_->here(), "$here") +
          '\0');
    }
  }
  for (const std::string& input : stage.inputs) hasher.add(fingerprint_of(input));
  return hasher.finish();
}

bool Ledger::is_finished(const Stage& stage, const std::string& key) const {
  const Json entry = entry_of(stage);
  return entry.is_object() && entry["key"] == key && entry["finished"] == true &&
         fs::exists(stage.product);
}

void Ledger::set_aside(const fs::path& path) const {
  if (!fs::exists(path)) return;
  const fs::path folder = plan_->folder / "replaced";
  fs::create_directories(folder);
  fs::path kept;
  for (int number = 1; kept.empty() || fs::exists(kept); ++number)
    kept = folder / fmt::format("{}-{}", number, path.filename().string());
  fs::rename(path, kept);
  log_note(fmt::format("its earlier output is now {}", kept.string()));
}

bool Ledger::start(const Stage& stage, const std::string& key) {
  Json& entry = json_["stages"][stage.name];
  const bool resumes = entry.is_object() && entry["key"] == key && entry["finished"] == false;
  if (!resumes) {
    set_aside(stage.output);
    fs::remove(stage.dropped());
    entry = {{"key", key}, {"finished", false}, {"seconds", 0}, {"status", 0}};
  }
  save();
  if (stage.has_folder) fs::create_directories(stage.output);
  return resumes;
}

void Ledger::end(const Stage& stage, double seconds, int status, bool is_finished, int threads) {
  Json& entry = json_["stages"][stage.name];
  entry.update({{"finished", is_finished},
                {"seconds", std::round(10 * (entry["seconds"].get<double>() + seconds)) / 10},
                {"status", status},
                {"machine", fmt::format("{}, {}", processor_name(), count_of(threads, "thread"))}});
  save();
}

void Ledger::save() const { write_atomically(plan_->folder / ledger_name, json_.dump(1) + "\n"); }

}  // namespace assay
