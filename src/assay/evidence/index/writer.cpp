#include "assay/evidence/index/writer.h"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/base/progress.h"
#include "assay/evidence/index/excerpts.h"
#include "assay/evidence/source.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr const char* piped = "-";

fs::path made(const fs::path& folder) {
  std::error_code reported_by_the_store;
  fs::create_directories(folder, reported_by_the_store);
  return folder;
}

std::string without_end_slash(const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

// A link to a file is a file of its own, since its target may change.
std::string absolute_path(const std::string& name) {
  if (name == piped) return name;
  std::error_code ignored;
  const fs::path path = fs::absolute(name);
  if (fs::is_directory(path, ignored))
    return without_end_slash(fs::weakly_canonical(path, ignored));
  return without_end_slash(fs::weakly_canonical(path.parent_path(), ignored) / path.filename());
}

bool is_under(const std::string& path, const std::string& folder) {
  if (folder == ".") return !path.starts_with('/') && !path.starts_with("../");
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

bool is_gone(const std::string& path) {
  std::error_code ignored;
  return path != piped && fs::status(path, ignored).type() == fs::file_type::not_found;
}

// The change time moves with any write, also one that restores the size and the modification time.
std::string fingerprint_of(const std::string& name, const FieldMap& fields) {
  struct stat status{};
  if (name == piped || stat(name.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  return fmt::format("{} {} {}.{} {}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec, fields.signature());
}

double bytes_of(const std::string& name) {
  std::error_code fault;
  const std::uintmax_t size = fs::file_size(name, fault);
  return fault ? 0 : static_cast<double>(size);
}

// The documents that a file had, and which of them it still has.
class EarlierVersions {
 public:
  EarlierVersions(const StoreReader& store, std::uint64_t file) {
    store.visit_all({&file, 1}, [&](const StoredEntry& entry) {
      if (versions_.empty() || versions_.back() != entry.version)
        versions_.push_back(entry.version);
    });
    std::ranges::sort(versions_);
    versions_.erase(std::ranges::unique(versions_).begin(), versions_.end());
    seen_.resize(versions_.size());
  }

  bool keep(std::uint64_t version) {
    const auto place = std::ranges::lower_bound(versions_, version);
    if (place == versions_.end() || *place != version) return false;
    seen_[place - versions_.begin()] = true;
    return true;
  }

  std::vector<std::uint64_t> unseen() const {
    std::vector<std::uint64_t> rest;
    for (std::size_t i = 0; i < versions_.size(); ++i) {
      if (!seen_[i]) rest.push_back(versions_[i]);
    }
    return rest;
  }

 private:
  std::vector<std::uint64_t> versions_;
  std::vector<bool> seen_;
};

}  // namespace

IndexWriter::IndexWriter(IndexFolder folder, IndexWriterOptions options)
    : folder_(std::move(folder)),
      options_(std::move(options)),
      lock_(folder_),
      store_(made(folder_.store()), options_.threads),
      before_(std::make_unique<StoreReader>(folder_.store())),
      manifest_(folder_.manifest_in(before_->note())),
      catalog_(folder_.read_catalog(manifest_)) {
  folder_.tidy(manifest_);
  choose_embedder();
}

void IndexWriter::choose_embedder() {
  std::error_code ignored;
  std::string wanted = options_.embedder;
  if (fs::is_directory(wanted, ignored)) wanted = absolute_path(wanted);
  if (!wanted.empty() && !manifest_.embedder.empty() && wanted != manifest_.embedder) {
    throw Error("{} holds the vectors of {}, not of {}; leave out --embedder, or build a new index",
                folder_.path().string(), manifest_.embedder, wanted);
  }
  if (manifest_.embedder.empty())
    manifest_.embedder = wanted.empty() && options_.dense ? default_embedder : wanted;
  if (!manifest_.embedder.empty())
    embeddings_ = std::make_unique<EmbeddingQueue>(folder_, manifest_, options_.models);
}

void IndexWriter::add(std::span<const std::string> paths, const FileList& list) {
  changes_.faults.files += list.failed;
  for (const std::string& path : paths) remove_files_under(path, /*only_if_gone=*/true);

  double total = 0;
  for (const std::string& name : list.files) total += bytes_of(name);
  Progress progress("Indexing");
  double done = 0;
  for (const std::string& name : list.files) {
    const double bytes = bytes_of(name);
    add_file(name, [&](double fraction) {
      progress.update(total > 0 ? (done + fraction * bytes) / total : -1,
                      count_of(changes_.added + changes_.unchanged, "document"));
    });
    done += bytes;
  }
  if (changes_.added + changes_.unchanged + changes_.removed == 0) {
    throw Error(
        "{} holds nothing to index; give text, Markdown, HTML, PDF, DOCX, JSON, CSV or Parquet "
        "files",
        first_few(paths));
  }
  if (embeddings_) embed_earlier_passages();
}

void IndexWriter::add_file(const std::string& name, const OnProgress& on_progress) {
  const std::string path = absolute_path(name);
  const std::string fingerprint = fingerprint_of(name, options_.fields);
  IndexedFile& entry = catalog_[path];
  if (!fingerprint.empty() && fingerprint == entry.fingerprint) {
    changes_.unchanged += entry.documents;
    return;
  }
  const std::uint64_t file = tag::file(path);
  EarlierVersions earlier(*before_, file);
  entry = {.name = without_end_slash(name)};
  const ReadFaults faults =
      read_documents_in(name, options_.fields, [&](Document document, double fraction) {
        const std::uint64_t version = tag::version(document, file);
        if (earlier.keep(version)) {
          ++changes_.unchanged;
        } else {
          add_document(std::move(document), file, version);
        }
        ++entry.documents;
        on_progress(fraction);
      });
  changes_.faults.add(faults);

  const std::vector<std::uint64_t> unseen = earlier.unseen();
  // What comes through a pipe is more, not the same file again.
  if (faults.files > 0 || name == piped || (faults.rows > 0 && entry.documents == 0)) {
    entry.documents += unseen.size();
  } else {
    for (const std::uint64_t version : unseen) store_.remove(version);
    changes_.removed += unseen.size();
  }
  if (!faults.any()) entry.fingerprint = fingerprint;
  if (entry.documents == 0) catalog_.erase(path);
}

void IndexWriter::add_document(Document document, std::uint64_t file, std::uint64_t version) {
  std::vector<std::uint64_t> shared = {file, version, tag::source(document.source)};
  for (const std::string& key : titles_of(document)) shared.push_back(tag::title(key));
  bool is_first = true;
  for (const Document& excerpt : cut_into_excerpts(std::move(document))) {
    std::string text = readable_text(excerpt);
    const std::uint64_t content = tag::content(text);
    std::vector<std::uint64_t> tags = shared;
    tags.push_back(content);
    if (std::exchange(is_first, false)) tags.push_back(tag::opening);
    store_.add(search_words(text), tags, version, content, pack_excerpt(excerpt));
    if (embeddings_) embeddings_->add(content, std::move(text));
  }
  ++changes_.added;
}

void IndexWriter::embed_earlier_passages() {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> lacking;
  before_->visit_all({}, [&](const StoredEntry& entry) {
    if (!embeddings_->has(entry.content)) lacking.emplace_back(entry.address, entry.content);
  });
  Progress progress("Embedding");
  for (std::size_t i = 0; i < lacking.size(); ++i) {
    const auto [address, content] = lacking[i];
    embeddings_->add(content, readable_text(unpack_excerpt(before_->payload(address))));
    progress.update(static_cast<double>(i) / static_cast<double>(lacking.size()),
                    count_of(i, "passage"));
  }
}

// By the name too, for an index that has moved together with its documents.
std::size_t IndexWriter::remove_files_under(const std::string& name, bool only_if_gone) {
  const std::string absolute = absolute_path(name);
  const std::string as_given = without_end_slash(name);
  return std::erase_if(catalog_, [&](const auto& entry) {
    const auto& [path, file] = entry;
    if (!is_under(path, absolute) && !is_under(file.name, as_given)) return false;
    if (only_if_gone && !is_gone(path)) return false;
    store_.remove(tag::file(path));
    changes_.removed += file.documents;
    return true;
  });
}

bool IndexWriter::remove(const std::string& name) {
  if (!name.empty() && remove_files_under(name, /*only_if_gone=*/false) > 0) return true;
  const std::uint64_t source = tag::source(name);
  const std::size_t documents = EarlierVersions(*before_, source).unseen().size();
  store_.remove(source);
  changes_.removed += documents;
  // Its file is not known here, and adding that again must bring it back.
  for (auto& [path, file] : catalog_) file.fingerprint.clear();
  return documents > 0;
}

IndexChanges IndexWriter::commit() {
  if (embeddings_) {
    embeddings_->finish();
    changes_.embedded_passages = embeddings_->embedded();
  }
  const bool is_same = changes_.added + changes_.removed == 0 &&
                       manifest_.to_note() == before_->note() &&
                       catalog_ == folder_.read_catalog(manifest_);
  before_.reset();
  if (!is_same) {
    ++manifest_.generation;
    folder_.write_catalog(manifest_, catalog_);
    store_.commit(manifest_.to_note());
    folder_.tidy(manifest_);
  }
  if (embeddings_) {
    std::vector<std::uint64_t> wanted;
    StoreReader(folder_.store()).visit_all({}, [&](const StoredEntry& entry) {
      wanted.push_back(entry.content);
    });
    std::ranges::sort(wanted);
    embeddings_->vectors().keep_only(wanted);
  }
  return changes_;
}

}  // namespace assay
