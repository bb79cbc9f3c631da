#include "assay/cli/journal.h"

#include <CLI/CLI.hpp>

#include "assay/base/env.h"
#include "assay/base/files.h"
#include "assay/base/hash.h"
#include "assay/base/log.h"
#include "assay/cli/flag_paths.h"
#include "assay/report/json_values.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

std::string name_for(const std::vector<std::string>& settings) {
  std::error_code ignored;
  std::string key = stamped(fs::read_symlink("/proc/self/exe", ignored));
  for (const char* variable : {"OPENAI_BASE_URL", "SEARXNG_URL", "SERPER_URL"})
    key += env(variable).value_or("") + '\n';
  for (const std::string& setting : settings) key += setting + '\0';
  return sha256(key) + ".jsonl";
}

void remove_abandoned(const fs::path& folder) {
  std::error_code ignored;
  const auto oldest = fs::file_time_type::clock::now() - std::chrono::days(30);
  for (const fs::directory_entry& file : fs::directory_iterator(folder, ignored)) {
    if (file.last_write_time(ignored) < oldest) fs::remove(file, ignored);
  }
}

}  // namespace

std::string stamped(const std::string& path) {
  std::error_code ignored;
  std::string stamp = path + '\0';
  for (const fs::path& file : content_files(path)) {
    stamp += fmt::format("{} {} {}\n", fs::absolute(file).string(), fs::file_size(file, ignored),
                         fs::last_write_time(file, ignored).time_since_epoch().count());
  }
  return stamp;
}

std::vector<std::string> settings_of(const CLI::App& command) {
  // Each record is known by its contents, so the input files may change.
  static const scan::WordSet beside_the_point(
      "file --baseline --concurrency --format --output --threads --timeout --web-concurrency "
      "--web-rate");
  std::vector<std::string> settings = {"assay " + command.get_name()};
  for (const CLI::Option* option : command.get_options()) {
    if (option->count() == 0 || beside_the_point.has(option->get_name())) continue;
    settings.push_back(option->get_name());
    for (const std::string& value : option->results()) {
      settings.push_back(value);
      if (const auto path = path_in(*option, value)) settings.push_back(stamped(path->text));
      // A preset's setting may be a model's folder.
      if (option->check_lname("set"))
        settings.push_back(stamped(value.substr(value.find('=') + 1)));
    }
  }
  return settings;
}

std::string journal_key(const Record& record) {
  return sha256(record.id + '\0' + record.prompt + '\0' +
                (record.fields ? dump(*record.fields) : record.text));
}

void add_resume_flag(CLI::App& command, bool& resumes) {
  command.add_flag("--resume", resumes,
                   "Keep finished records in the cache, and take those of an interrupted run");
}

Journal::Journal(const std::vector<std::string>& settings, bool enabled) {
  if (!enabled) return;
  const fs::path folder = assay_cache_folder() / "unfinished-v1";
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  // It holds the user's text.
  fs::permissions(folder, fs::perms::owner_all, ignored);
  remove_abandoned(folder);
  path_ = folder / name_for(settings);
  std::ifstream lines(path_);
  for (std::string line; std::getline(lines, line);) {
    // The last line may have been cut short, and its record is then done again.
    const Json entry = Json::parse(line, nullptr, /*allow_exceptions=*/false);
    if (entry.is_array() && entry.size() == 2 && entry[0].is_string() && entry[1].is_object())
      done_.emplace(entry[0], entry[1]);
  }
  stream_.open(path_, std::ios::app);
  if (!(stream_ << '\n')) give_up();
}

std::optional<Json> Journal::take(const std::string& key) {
  const auto entry = done_.lower_bound(key);
  if (entry == done_.end() || entry->first != key) return std::nullopt;
  return std::move(done_.extract(entry).mapped());
}

void Journal::add(const std::string& key, const Json& value) {
  if (stream_.is_open() && !(stream_ << dump(Json::array({key, value})) + '\n' << std::flush))
    give_up();
}

void Journal::remove() {
  stream_.close();
  std::error_code ignored;
  fs::remove(path_, ignored);
}

void Journal::give_up() {
  stream_.close();
  log_warning(fmt::format(
      "{}: cannot write it, so this run cannot be resumed; free some space or set ASSAY_CACHE",
      path_.string()));
}

}  // namespace assay
