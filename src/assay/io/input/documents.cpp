#include "assay/io/input/documents.h"

#include <algorithm>
#include <utility>

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/base/progress.h"
#include "assay/io/ascii.h"
#include "assay/io/encoding.h"
#include "assay/io/input/corpus_rows.h"
#include "assay/io/input/layouts.h"
#include "assay/io/input/single_document.h"
#include "assay/io/rows/readers.h"

namespace assay {
namespace {

// The documents of one file, one at a time.
class DocumentReader {
 public:
  DocumentReader(const std::string& path, const FieldMap& map)
      : stream_(path), map_(&map), format_(detect_format(stream_)), corpus_(map) {
    if (auto rows = open_rows(path)) {
      rows_ =
          unpacking(std::move(rows), [this](const Json& json) { return passages_within(json); });
    }
  }

  std::optional<Document> next() {
    if (!rows_) return std::exchange(finished_, true) ? std::nullopt : whole();
    while (const auto row = rows_->next()) {
      try {
        if (auto document = corpus_.document_of(*row)) return document;
      } catch (const Error& error) {
        constexpr std::size_t most_named = 10;
        if (++failed_rows_ <= most_named)
          log_warning(fmt::format("{}: {}", row->place, error.what()));
      }
    }
    corpus_.report(stream_.name());
    return std::nullopt;
  }

  double fraction_read() const { return rows_ ? rows_->fraction_read() : 1; }
  std::size_t failed_rows() const { return failed_rows_; }

 private:
  std::optional<Document> whole() {
    Document document = read_single_document(stream_, format_);
    if (!ascii::trim(document.text).empty()) return document;
    log_warning(stream_.name() + " holds no text");
    return std::nullopt;
  }

  std::unique_ptr<RowReader> open_rows(const std::string& path) {
    if (format_ == Format::parquet) return read_parquet_rows(stream_, path);
    if (format_ == Format::sqlite) return read_factscore_rows(stream_, path);
    if (format_ == Format::table) return open_table_of_passages();
    if (format_ == Format::text) {
      if (opens_like_wiki_docs(stream_)) return read_wiki_doc_rows(stream_);
      if (opens_like_json(stream_)) format_ = Format::json;
    }
    const bool has_rows =
        format_ == Format::json_lines || (format_ == Format::json && !is_one_value());
    return has_rows ? read_json_rows(stream_) : nullptr;
  }

  std::unique_ptr<RowReader> open_table_of_passages() {
    const Header header = guess_header(stream_);
    const auto line = peek_cells(stream_, header.at, header.delimiter);
    if (!line) return nullptr;
    const auto has = [&](const auto& test) {
      return std::ranges::any_of(line->values,
                                 [&](const auto& name) { return test(decode_text(name).text); });
    };
    const bool has_text = has([&](const auto& name) { return names_passage_text(name, *map_); });
    const bool has_name =
        has([](const auto& name) { return same_name(name, "id") || same_name(name, "title"); });
    return has_text && (has_name || map_->maps("text")) ? read_table_rows(stream_, header)
                                                        : nullptr;
  }

  std::optional<std::vector<Json>> passages_within(const Json& json) const {
    if (is_passage(json, *map_)) return std::nullopt;
    if (auto paragraphs = squad_paragraphs(json)) return paragraphs;
    // A shop with a list of reviews is one thing, and its other values are evidence too.
    static constexpr std::array<std::string_view, 5> list_names = {"corpus", "data", "docs",
                                                                   "documents", "passages"};
    const Json* list = first_field(json, list_names);
    if (!list || !list->is_array() || list->empty() || !is_passage(list->front(), *map_))
      return std::nullopt;
    return std::vector<Json>(list->begin(), list->end());
  }

  // A file named .json may be one value, a list of passages, or JSON Lines of any size.
  bool is_one_value() {
    constexpr std::size_t telling_bytes = 8'000'000;
    const bool is_whole = stream_.peek(telling_bytes) == ByteStream::end;
    ByteStream start(stream_.name(), decode_text(stream_.arrived()).text);
    const auto first = read_json_rows(start)->next();
    if (!first) return true;
    if (is_passage(first->fields, *map_) || announces_page(first->fields)) return false;
    if (!is_whole && !first->error) return false;
    try {
      return !passages_within(parse_json(decode_text(stream_.rest()).text, 1));
    } catch (const Error&) {
      return false;
    }
  }

  ByteStream stream_;
  const FieldMap* map_;
  Format format_;
  CorpusRows corpus_;
  std::unique_ptr<RowReader> rows_;
  std::size_t failed_rows_ = 0;
  bool finished_ = false;
};

}  // namespace

void ReadFaults::add(const ReadFaults& more) {
  files += more.files;
  rows += more.rows;
}

std::string ReadFaults::describe() const {
  return fmt::format("{}{}{} could not be read", files > 0 ? count_of(files, "file") : "",
                     files > 0 && rows > 0 ? " and " : "", rows > 0 ? count_of(rows, "row") : "");
}

ReadFaults read_documents_in(const std::string& path, const FieldMap& map,
                             const OnDocument& on_document) {
  ReadFaults faults;
  std::optional<DocumentReader> reader;
  const auto next = [&]() -> std::optional<Document> {
    try {
      return (reader ? *reader : reader.emplace(path, map)).next();
    } catch (const Error& error) {
      log_warning(error.what());
      faults.files = 1;
      return std::nullopt;
    }
  };
  while (auto document = next())
    on_document(std::move(*document), reader ? reader->fraction_read() : 0);
  if (reader) faults.rows = reader->failed_rows();
  return faults;
}

Documents read_documents(std::span<const std::string> paths, const FileList& list) {
  Documents documents{.faults = {.files = list.failed}};
  Progress progress("Reading");
  for (std::size_t i = 0; i < list.files.size(); ++i) {
    documents.faults.add(
        read_documents_in(list.files[i], {}, [&](Document document, double fraction) {
          documents.read.push_back(std::move(document));
          progress.update(
              (static_cast<double>(i) + fraction) / static_cast<double>(list.files.size()),
              count_of(documents.read.size(), "document"));
        }));
  }
  if (documents.read.empty() && !paths.empty()) {
    throw Error(
        "{} holds no evidence; give text, Markdown, HTML, PDF, DOCX, JSON, CSV or Parquet files",
        first_few(paths));
  }
  return documents;
}

}  // namespace assay
