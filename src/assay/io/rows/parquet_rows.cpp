#include <assay_bridge.h>

#include "assay/base/error.h"
#include "assay/io/rows/readers.h"

namespace assay {
namespace {

class ParquetRows : public RowReader {
 public:
  ParquetRows(ByteStream& stream, const std::string& path)
      : name_(stream.name()), rows_(nullptr, bridge_parquet_free) {
    const bool by_path = path != "-" && stream.is_plain_file();
    const std::string_view source = by_path ? path : stream.rest(limits::binary_bytes);
    std::string error;
    rows_.reset(bridge_parquet_open(bridged(source), by_path, &count_, into_string(error)));
    if (!rows_) fail(error);
  }

  std::optional<Row> next() override {
    std::string error;
    Row row{.place = fmt::format("{}:{}", name_, done_ + 1)};
    if (!bridge_parquet_next(rows_.get(), into_string(row.text), into_string(error))) fail(error);
    if (row.text.empty()) return std::nullopt;
    ++done_;
    row.fields = parse_json(row.text, 1);
    return row;
  }

  double fraction_read() const override {
    return count_ == 0 ? 1 : static_cast<double>(done_) / static_cast<double>(count_);
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw Error("{}: cannot read it as Parquet ({}); copy it again, or save it as JSON Lines",
                name_, cause);
  }

  std::string name_;
  std::unique_ptr<BridgeParquet, void (*)(BridgeParquet*)> rows_;
  std::uint64_t count_ = 0;
  std::uint64_t done_ = 0;
};

}  // namespace

std::unique_ptr<RowReader> read_parquet_rows(ByteStream& stream, const std::string& path) {
  return std::make_unique<ParquetRows>(stream, path);
}

}  // namespace assay
