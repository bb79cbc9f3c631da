#include "assay/io/input/file_list.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/io/format.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

fs::path identity_of(const fs::path& path) {
  std::error_code fault;
  fs::path real = fs::canonical(path, fault);
  return fault ? path : real;
}

// With what Word, macOS and dump tools leave beside the real files.
bool is_hidden(const fs::path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX" ||
         name == "_SUCCESS" || name == "Thumbs.db";
}

bool is_readable_kind(const fs::path& path) {
  const bool is_wiki_extract =
      extension_of(path.string()).empty() && path.filename().string().starts_with("wiki_");
  return is_wiki_extract || has_known_extension(path.string());
}

class Lister {
 public:
  explicit Lister(std::span<const std::string> left_out) {
    for (const std::string& path : left_out) left_out_.insert(identity_of(path));
  }

  void add(const std::string& path) {
    std::error_code fault;
    const fs::file_status status = fs::status(path, fault);
    if (fault && path != "-")
      throw Error("{}: cannot read it ({}); check the path and its permissions", path,
                  fault.message());
    if (fs::exists(fs::path(path) / index_marker, fault)) {
      throw Error("{} is an index, not a folder of documents; give it to --index", path);
    }
    if (fs::is_directory(status)) {
      add_folder(path);
    } else if (is_new(path)) {
      list_.files.push_back(path);
    }
  }

  FileList finish() {
    if (!unread_.empty()) {
      log_warning(fmt::format("left out {} of a kind that assay does not read: {}",
                              count_of(unread_.size(), "file"), first_few(unread_)));
    }
    return std::move(list_);
  }

 private:
  bool is_new(const fs::path& path) { return seen_.insert(identity_of(path)).second; }

  void add_folder(const fs::path& folder) {
    std::error_code fault;
    // Named twice, a link back to a parent, or an index that is kept beside its documents.
    if (!is_new(folder) || fs::exists(folder / index_marker, fault)) return;
    const std::set<fs::path> entries(fs::directory_iterator(folder, fault), {});
    if (fault) {
      log_warning(fmt::format("{}: cannot list it ({}); check its permissions", folder.string(),
                              fault.message()));
      ++list_.failed;
    }
    const auto has = [&](std::string_view stem) {
      return std::ranges::any_of(
          entries, [&](const fs::path& entry) { return stem_of(entry.string()) == stem; });
    };
    const bool is_beir = has("corpus") && has("queries");
    for (const fs::path& entry : entries) {
      const std::string stem = stem_of(entry.string());
      if (is_beir && (stem == "queries" || stem == "qrels")) {
        log_note(entry.string() + " holds a benchmark's questions, so it is not evidence");
      } else if (!is_hidden(entry)) {
        add_entry(entry);
      }
    }
  }

  void add_entry(const fs::path& entry) {
    std::error_code ignored;
    if (fs::is_directory(entry, ignored)) {
      add_folder(entry);
    } else if (left_out_.contains(identity_of(entry))) {
      log_note(fmt::format("{} is being checked, so it is not evidence", entry.string()));
    } else if (!is_readable_kind(entry) || fs::is_other(entry, ignored)) {
      unread_.push_back(entry.string());
    } else if (is_new(entry)) {
      list_.files.push_back(entry);
    }
  }

  std::set<fs::path> left_out_;
  std::set<fs::path> seen_;
  std::vector<std::string> unread_;
  FileList list_;
};

}  // namespace

FileList list_files(std::span<const std::string> paths, std::span<const std::string> left_out) {
  Lister lister(left_out);
  for (const std::string& path : paths) lister.add(path);
  return lister.finish();
}

}  // namespace assay
