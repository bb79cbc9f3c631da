#include "assay/evidence/index/folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>

#include "assay/base/error.h"
#include "assay/io/input/file_list.h"

namespace assay {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr const char* format_name = "assay-index";

bool is_partial(const fs::path& file) { return file.extension() == ".partial"; }

}  // namespace

std::string Manifest::to_note() const {
  return json{{"generation", generation},
              {"embedder", embedder},
              {"weights_hash", weights_hash},
              {"dimensions", dimensions}}
      .dump();
}

IndexFolder IndexFolder::open(const fs::path& path) {
  if (std::error_code ignored; !fs::exists(path / index_marker, ignored)) {
    throw Error("{0} is not an index; make one with `assay index add {0} PATH`", path.string());
  }
  IndexFolder folder(path);
  const json marker =
      json::parse(read_file(path / index_marker), nullptr, /*allow_exceptions=*/false);
  if (!marker.is_object() || marker.value("format", json()) != format_name ||
      !marker.contains("version")) {
    folder.fail_as_damaged(path / index_marker);
  }
  if (marker["version"] != index_format_version) {
    throw Error("{} has index format {}, and this assay reads format {}; upgrade assay",
                path.string(), marker["version"].dump(), index_format_version);
  }
  return folder;
}

IndexFolder IndexFolder::open_or_create(const fs::path& path) {
  std::error_code fault;
  if (fs::exists(path / index_marker, fault)) return open(path);
  const auto is_in_the_way = [](const fs::directory_entry& entry) {
    const std::string name = entry.path().filename();
    return !name.starts_with(index_marker) && !name.starts_with('.') && name != "lost+found";
  };
  if (fs::exists(path, fault) &&
      (!fs::is_directory(path, fault) ||
       std::ranges::any_of(fs::directory_iterator(path, fault), is_in_the_way))) {
    throw Error(
        "{} is not an index, and not an empty folder; name the index first, and then the files to "
        "add",
        path.string());
  }
  write_atomically(path / index_marker,
                   json{{"format", format_name}, {"version", index_format_version}}.dump() + "\n");
  return IndexFolder(path);
}

void IndexFolder::fail_as_damaged(const fs::path& file) const {
  throw Error("{} is damaged; delete {} and add its files again", file.string(), path_.string());
}

fs::path IndexFolder::vectors(const Manifest& manifest) const {
  return path_ / fmt::format("vectors-{:016x}", manifest.weights_hash);
}

fs::path IndexFolder::catalog(std::uint64_t generation) const {
  return path_ / fmt::format("files-{}.msgpack", generation);
}

Manifest IndexFolder::manifest_in(const std::string& note) const {
  if (note.empty()) return {};
  try {
    const json fields = json::parse(note);
    return {fields.at("generation"), fields.at("embedder"), fields.at("weights_hash"),
            fields.at("dimensions")};
  } catch (const json::exception&) {
    fail_as_damaged(store() / "meta.json");
  }
}

// MessagePack, since a path need not be UTF-8.
Catalog IndexFolder::read_catalog(const Manifest& manifest) const {
  Catalog files;
  if (manifest.generation == 0) return files;
  try {
    for (const json& file : json::from_msgpack(read_file(catalog(manifest.generation)))) {
      files[file.at(0)] = {file.at(1), file.at(2), file.at(3)};
    }
  } catch (const json::exception&) {
    fail_as_damaged(catalog(manifest.generation));
  }
  return files;
}

void IndexFolder::write_catalog(const Manifest& manifest, const Catalog& catalog) const {
  json files = json::array();
  for (const auto& [path, file] : catalog)
    files.push_back({path, file.name, file.fingerprint, file.documents});
  std::string bytes;
  json::to_msgpack(files, bytes);
  write_atomically(this->catalog(manifest.generation), bytes);
}

void IndexFolder::tidy(const Manifest& manifest) const {
  std::error_code ignored;
  std::vector<fs::path> stale;
  const fs::path in_use = vectors(manifest);
  // Other folders within it may hold the user's documents.
  for (const fs::path& folder : {path_, in_use}) {
    for (const fs::path& file : fs::directory_iterator(folder, ignored)) {
      const std::string name = file.filename();
      // A reader may just have opened the commit before this one.
      const bool is_old_catalog = name.starts_with("files-") && name.ends_with(".msgpack") &&
                                  file != catalog(manifest.generation) &&
                                  file != catalog(manifest.generation - 1);
      const bool is_unused = name.starts_with("vectors-") && !manifest.embedder.empty() &&
                             name.size() == in_use.filename().string().size() && file != in_use &&
                             fs::is_directory(file, ignored);
      if (is_partial(file) || is_old_catalog || is_unused) stale.push_back(file);
    }
  }
  for (const fs::path& file : stale) fs::remove_all(file, ignored);
}

std::uintmax_t IndexFolder::bytes() const {
  std::uintmax_t total = 0;
  std::error_code fault;
  for (const auto& entry : fs::recursive_directory_iterator(path_, fault)) {
    if (const std::uintmax_t size = entry.file_size(fault); !fault) total += size;
  }
  return total;
}

WriterLock::WriterLock(const IndexFolder& folder)
    : descriptor_(
          open((folder.path() / "writer.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_.get() < 0) {
    throw Error("{}: cannot write the index ({}); check its free space and permissions",
                folder.path().string(), std::strerror(errno));
  }
  if (flock(descriptor_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error(
        "{} is locked: another process is writing to it; wait until that one ends (searching works "
        "meanwhile)",
        folder.path().string());
  }
}

}  // namespace assay
