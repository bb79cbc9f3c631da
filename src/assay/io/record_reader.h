#pragma once

#include <optional>
#include <string>

#include "assay/io/byte_stream.h"
#include "assay/io/json_splitter.h"
#include "assay/io/record.h"

namespace assay {

// The records of one file, one at a time. A text or Markdown file is one record.
class RecordReader {
 public:
  // "-" is standard input. Throws an Error if the file cannot be read or is of another kind.
  explicit RecordReader(const std::string& path);

  // A record that cannot be read comes back with its error, and the next is read as usual.
  std::optional<Record> next();

  double fraction_read() const { return stream_.fraction_taken(); }
  bool would_block() const { return stream_.would_block(); }

 private:
  bool holds_records();
  std::string decode(std::string_view bytes, const std::string& place);

  ByteStream stream_;
  JsonSplitter splitter_;
  bool is_document_ = false;
  bool finished_ = false;
  bool warned_ = false;
};

}  // namespace assay
