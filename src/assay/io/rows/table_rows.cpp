#include <algorithm>

#include "assay/base/log.h"
#include "assay/io/ascii.h"
#include "assay/io/encoding.h"
#include "assay/io/rows/readers.h"

namespace assay {
namespace {

class TableRows : public RowReader {
 public:
  TableRows(ByteStream& stream, const Header& header)
      : stream_(&stream), delimiter_(header.delimiter) {
    stream.take(header.at);
    const std::string place = here();
    names_ = take_line().value_or(CellLine{}).values;
    is_padded_ = names_.size() > 1 && names_[1].starts_with(' ');
    for (std::string& name : names_) name = ascii::trim(name);
    while (!names_.empty() && names_.back().empty()) names_.pop_back();
    for (auto name = names_.begin(); name != names_.end(); ++name) {
      if (name->empty() || std::find(names_.begin(), name, *name) == name) continue;
      log_warning(fmt::format("{}: two columns are named \"{}\", and only the first is read", place,
                              *name));
      name->clear();
    }
  }

  std::optional<Row> next() override {
    for (;;) {
      Row row{.fields = Json::object(), .place = here(), .from_cells = true};
      const auto line = take_line();
      if (!line) return std::nullopt;
      // Files that were joined repeat their header.
      if (line->is_blank() || (names_.size() > 1 && line->values == names_)) continue;
      for (std::size_t i = 0; i < names_.size(); ++i) {
        if (!names_[i].empty())
          row.fields[names_[i]] = i < line->values.size() ? line->values[i] : "";
      }
      row.error = fault_in(*line);
      return row;
    }
  }

  double fraction_read() const override { return stream_->fraction_taken(); }

 private:
  std::string here() const {
    return fmt::format("{}:{}", stream_->name(), stream_->line() + bare_returns_);
  }

  std::optional<CellLine> take_line() {
    if (stream_->peek(2) != ByteStream::end && stream_->arrived().starts_with(utf8_mark)) {
      stream_->take(utf8_mark.size());
    }
    auto line = peek_cells(*stream_, 0, delimiter_);
    if (!line) return std::nullopt;
    const std::string place = here();
    for (std::string& value : line->values) {
      value = decoder_.decode(is_padded_ ? ascii::trim(value, " ") : value, place);
    }
    if (stream_->take(line->next).ends_with('\r')) ++bare_returns_;
    return line;
  }

  std::optional<std::string> fault_in(const CellLine& line) const {
    if (line.has_open_quote) {
      return "a quote opens a cell and does not close it; close it, and double the quotes inside";
    }
    for (std::size_t i = names_.size(); i < line.values.size(); ++i) {
      if (ascii::trim(line.values[i]).empty()) continue;
      return fmt::format(
          "the row has {} cells and the header {}; put quotes around text with {:?} in it",
          line.values.size(), names_.size(), delimiter_);
    }
    return std::nullopt;
  }

  ByteStream* stream_;
  char delimiter_;
  std::vector<std::string> names_;
  bool is_padded_ = false;        // with a space after each delimiter
  std::size_t bare_returns_ = 0;  // the line ends of old Macs, which the stream does not count
  FileDecoder decoder_;
};

}  // namespace

std::unique_ptr<RowReader> read_table_rows(ByteStream& stream, const Header& header) {
  return std::make_unique<TableRows>(stream, header);
}

}  // namespace assay
