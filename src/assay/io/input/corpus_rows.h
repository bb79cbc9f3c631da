// Rows as documents: BEIR, WikiExtractor, CirrusSearch, FActScore, Wikipedia's Parquet files and
// any table of id, title and text.
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "assay/io/byte_stream.h"
#include "assay/io/document.h"
#include "assay/io/input/fields.h"
#include "assay/io/rows/row.h"

namespace assay {

inline constexpr std::array<std::string_view, 3> corpus_roles = {"text", "title", "id"};

bool names_passage_text(std::string_view name, const FieldMap& map);
// True if the row has a field of text. Any other row is evidence as JSON.
bool is_passage(const Json& json, const FieldMap& map);
// True for the line that CirrusSearch puts before each page.
bool announces_page(const Json& json);

// The documents in the rows of one file.
class CorpusRows {
 public:
  explicit CorpusRows(const FieldMap& map) : map_(&map) {}

  // Nothing for a row that is not meant as one. Throws an Error with the cause and the remedy.
  std::optional<Document> document_of(const Row& row);
  // Says what was left out.
  void report(const std::string& name) const;

 private:
  void note_unread_fields(const Json& json);

  const FieldMap* map_;
  std::optional<std::string> announced_id_;
  std::optional<std::vector<std::string>> unread_fields_;  // of the first passage
  std::size_t without_text_ = 0;
  std::size_t not_articles_ = 0;
  std::size_t own_results_ = 0;
};

// FActScore's SQLite file, and WikiExtractor's <doc> format, as rows of id, title and text.
std::unique_ptr<RowReader> read_factscore_rows(const ByteStream& stream, const std::string& path);
bool opens_like_wiki_docs(ByteStream& stream);
std::unique_ptr<RowReader> read_wiki_doc_rows(ByteStream& stream);

// Undoes the escapes that WikiExtractor writes.
std::string without_html_escapes(std::string text);

}  // namespace assay
