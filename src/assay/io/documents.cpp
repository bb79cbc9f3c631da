#include "assay/io/documents.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/io/ascii.h"
#include "assay/io/byte_stream.h"
#include "assay/io/encoding.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

const scan::WordSet text_extensions(".adoc .markdown .md .mdx .rst .text .txt");

fs::path identity_of(const fs::path& path) {
  std::error_code fault;
  fs::path real = fs::canonical(path, fault);
  return fault ? path : real;
}

class Reader {
 public:
  explicit Reader(std::span<const std::string> left_out) {
    for (const std::string& path : left_out) left_out_.insert(identity_of(path));
  }

  void add(const std::string& path) {
    if (std::error_code ignored; !fs::is_directory(path, ignored)) {
      add_file(path);
      return;
    }
    found_text_ = false;
    add_folder(path);
    if (!unread_.empty()) {
      constexpr std::size_t most_named = 10;
      log_warning(fmt::format(
          "only text and Markdown files are evidence, so these are left out: {}{}",
          fmt::join(std::span(unread_).first(std::min(unread_.size(), most_named)), ", "),
          unread_.size() > most_named ? fmt::format(" and {} more", unread_.size() - most_named)
                                      : ""));
      unread_.clear();
    }
    if (!found_text_)
      throw Error("{} holds no evidence; give a folder with .txt or .md files", path);
  }

  Documents finish() { return std::move(documents_); }

 private:
  void add_file(const fs::path& path) {
    if (seen_.insert(identity_of(path)).second) {
      ByteStream stream(path);
      require_text(stream.name(), stream.rest());
      Decoded decoded = decode_text(stream.rest());
      if (decoded.guessed) warn_of_guess(stream.name());
      if (ascii::trim(decoded.text).empty()) log_warning(stream.name() + " is empty");
      documents_.read.push_back(
          {.source = decode_text(stream.name()).text, .text = std::move(decoded.text)});
    }
    found_text_ = true;
  }

  void add_folder(const fs::path& folder) {
    if (!seen_.insert(identity_of(folder)).second) {  // named twice, or a link back to a parent
      found_text_ = true;
      return;
    }
    std::error_code fault;
    const std::set<fs::path> entries(fs::directory_iterator(folder, fault), {});
    if (fault)
      throw Error("{}: cannot list it ({}); check its permissions", folder.string(),
                  fault.message());
    for (const fs::path& entry : entries) {
      try {
        if (!entry.filename().string().starts_with('.')) add_entry(entry);
      } catch (const Error& error) {
        log_warning(error.what());
        ++documents_.failed;
      }
    }
  }

  void add_entry(const fs::path& entry) {
    std::error_code ignored;
    if (fs::is_directory(entry, ignored)) {
      add_folder(entry);
    } else if (left_out_.contains(identity_of(entry))) {
      log_note(fmt::format("{} is being checked, so it is not evidence", entry.string()));
    } else if (text_extensions.has(entry.extension().string()) && !fs::is_other(entry, ignored)) {
      add_file(entry);
    } else {
      unread_.push_back(entry.string());
    }
  }

  std::set<fs::path> left_out_;
  std::set<fs::path> seen_;
  std::vector<std::string> unread_;
  bool found_text_ = false;
  Documents documents_;
};

}  // namespace

Documents read_documents(std::span<const std::string> paths,
                         std::span<const std::string> left_out) {
  Reader reader(left_out);
  for (const std::string& path : paths) reader.add(path);
  return reader.finish();
}

}  // namespace assay
