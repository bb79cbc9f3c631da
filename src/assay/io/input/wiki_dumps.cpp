#include <algorithm>
#include <utility>

#include "assay/base/error.h"
#include "assay/io/ascii.h"
#include "assay/io/encoding.h"
#include "assay/io/input/corpus_rows.h"
#include "assay/io/sqlite.h"
#include "assay/text/replaced.h"

namespace assay {
namespace {

class FactScoreRows : public RowReader {
 public:
  FactScoreRows(std::string name, const std::string& path)
      : name_(std::move(name)),
        database_(path, Database::Access::read),
        count_(last_row()),
        rows_(database_.query("SELECT title, text FROM documents")) {}

  std::optional<Row> next() override {
    const auto values = rows_.next();
    if (!values) return std::nullopt;
    const std::string place = fmt::format("{}:{}", name_, ++done_);
    const std::string title = decoder_.decode(values->at(0), place);
    // Passages are cut by tokens, within sentences. The marks around a section are RoBERTa's.
    std::string text =
        replaced(decoder_.decode(values->at(1), place), "####SPECIAL####SEPARATOR####", " ");
    text = replaced(replaced(text, "</s>", "\n\n"), "<s>", "");
    text = replaced(replaced(text, "  ", " "), "\n ", "\n");
    return Row{.fields = {{"id", title}, {"title", title}, {"text", ascii::trim(text)}},
               .place = place};
  }

  double fraction_read() const override {
    return std::min(static_cast<double>(done_) / count_, 1.0);
  }

 private:
  double last_row() const {
    const auto columns = database_
                             .query(
                                 "SELECT count(*) FROM pragma_table_info('documents') WHERE "
                                 "lower(name) IN ('title', 'text')")
                             .next();
    if (!columns || columns->at(0) != "2") {
      throw Error(
          "{} has no table documents(title, text), as FActScore's has; export it as JSON Lines",
          name_);
    }
    const auto last = database_.query("SELECT max(rowid) FROM documents").next();
    return last ? ascii::parse<double>(last->at(0)).value_or(1) : 1;
  }

  std::string name_;
  Database database_;
  double count_;
  Database::Rows rows_;
  std::size_t done_ = 0;
  FileDecoder decoder_;
};

class WikiDocRows : public RowReader {
 public:
  explicit WikiDocRows(ByteStream& stream) : stream_(&stream) {}

  std::optional<Row> next() override {
    stream_->take(stream_->past(ascii::white_space));
    if (stream_->peek() == ByteStream::end) return std::nullopt;
    Row row{.place = fmt::format("{}:{}", stream_->name(), stream_->line())};
    const std::string tag = take_line(row.place);
    std::string text;
    bool closed = false;
    while (!closed && stream_->peek() != ByteStream::end) {
      const std::string line = take_line(row.place);
      closed = ascii::trim(line) == "</doc>";
      if (!closed) text += line;
    }
    if (!closed || !tag.starts_with("<doc "))
      row.error = "this is no whole <doc>; run WikiExtractor again";
    const std::string title = value_in(tag, " title=\"", tag.rfind('"'));
    if (ascii::trim(text.substr(0, text.find('\n'))) == title) text.erase(0, title.size());
    row.fields = {{"id", value_in(tag, " id=\"", tag.find("\" "))},
                  {"title", without_html_escapes(title)},
                  {"text", without_html_escapes(std::string(ascii::trim(text)))}};
    return row;
  }

  double fraction_read() const override { return stream_->fraction_taken(); }

 private:
  static std::string value_in(const std::string& tag, std::string_view opening, std::size_t end) {
    const std::size_t at = tag.find(opening);
    if (at == std::string::npos || end < at + opening.size()) return "";
    return tag.substr(at + opening.size(), end - at - opening.size());
  }

  std::string take_line(const std::string& place) {
    std::size_t size = 0;
    while (stream_->peek(size) != '\n' && stream_->peek(size) != ByteStream::end) ++size;
    return decoder_.decode(stream_->take(size + 1), place);
  }

  ByteStream* stream_;
  FileDecoder decoder_;
};

}  // namespace

std::unique_ptr<RowReader> read_factscore_rows(const ByteStream& stream, const std::string& path) {
  if (path == "-" || !stream.is_plain_file()) {
    throw Error(
        "{} is an SQLite file, which must be on disk as it is; unpack it, and give its path",
        stream.name());
  }
  return std::make_unique<FactScoreRows>(stream.name(), path);
}

bool opens_like_wiki_docs(ByteStream& stream) {
  constexpr std::string_view opening = "<doc id=\"";
  stream.peek(opening.size());
  return stream.arrived().starts_with(opening);
}

std::unique_ptr<RowReader> read_wiki_doc_rows(ByteStream& stream) {
  return std::make_unique<WikiDocRows>(stream);
}

std::string without_html_escapes(std::string text) {
  if (text.find('&') == std::string::npos) return text;
  for (const auto& [escape, character] :
       {std::pair{"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&#x27;", "'"}, {"&amp;", "&"}}) {
    text = replaced(text, escape, character);
  }
  return text;
}

}  // namespace assay
