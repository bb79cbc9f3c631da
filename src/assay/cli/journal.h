#pragma once

#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <vector>

#include "assay/io/input/record.h"
#include "assay/io/lenient_json.h"

namespace CLI {
class App;
}

namespace assay {

// A path, with the sizes and dates of the files there.
std::string stamped(const std::string& path);

// The flags of a parsed command that bear on its results, each followed by its values. Paths are
// stamped.
std::vector<std::string> settings_of(const CLI::App& command);

// --resume, for a command that does not resume by itself.
void add_resume_flag(CLI::App& command, bool& resumes);

// Differs if the record does.
std::string journal_key(const Record& record);

// What an unfinished run has done, in the cache folder. A later run finds it if it has the same
// program and settings.
class Journal {
 public:
  // A file that cannot be written costs a warning.
  Journal(const std::vector<std::string>& settings, bool enabled);

  std::optional<Json> take(const std::string& key);
  void add(const std::string& key, const Json& value);
  // For when the results are safe elsewhere.
  void remove();

 private:
  void give_up();

  std::filesystem::path path_;
  std::multimap<std::string, Json> done_;
  std::ofstream stream_;
};

}  // namespace assay
