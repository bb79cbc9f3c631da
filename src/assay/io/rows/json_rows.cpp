#include <ranges>
#include <utility>

#include "assay/base/error.h"
#include "assay/io/ascii.h"
#include "assay/io/encoding.h"
#include "assay/io/rows/json_splitter.h"
#include "assay/io/rows/readers.h"

namespace assay {
namespace {

class JsonRows : public RowReader {
 public:
  explicit JsonRows(ByteStream& stream) : stream_(&stream), splitter_(stream) {}

  std::optional<Row> next() override {
    const auto piece = splitter_.next();
    if (!piece) return std::nullopt;
    Row row{.place = fmt::format("{}:{}", stream_->name(), piece->line)};
    on_line_ = std::exchange(line_, piece->line) == piece->line ? on_line_ + 1 : 1;
    if (on_line_ > 1 && piece->is_row) row.place += fmt::format("#{}", on_line_);
    row.text = decoder_.decode(piece->bytes, row.place);
    try {
      row.fields = parse_json(row.text, piece->line);
    } catch (const Error& error) {
      row.error = error.what();
    }
    return row;
  }

  double fraction_read() const override { return stream_->fraction_taken(); }

 private:
  ByteStream* stream_;
  JsonSplitter splitter_;
  FileDecoder decoder_;
  std::size_t line_ = 0;
  std::size_t on_line_ = 0;  // the rows so far that begin on it
};

bool most_lines_are_objects(std::string_view text) {
  int lead = 0;
  for (const auto part : std::views::split(text, '\n')) {
    const std::string_view line = ascii::trim({part.begin(), part.end()});
    if (!line.empty()) lead += line.starts_with("{\"") && line.ends_with('}') ? 1 : -1;
  }
  return lead >= 0 && !ascii::trim(text).empty();
}

}  // namespace

std::unique_ptr<RowReader> read_json_rows(ByteStream& stream) {
  return std::make_unique<JsonRows>(stream);
}

bool opens_like_json(ByteStream& stream) {
  constexpr std::size_t telling_bytes = 1'000'000;
  std::size_t at = stream.past(ascii::white_space);
  if (stream.peek(at) == '[') at = stream.past(ascii::white_space, at + 1);
  if (stream.peek(at) == '{' && stream.peek(stream.past(ascii::white_space, at + 1)) == '"') {
    return true;
  }
  stream.peek(telling_bytes);
  return most_lines_are_objects(stream.arrived());
}

}  // namespace assay
