#pragma once

#include <memory>
#include <optional>
#include <string>

#include "assay/io/byte_stream.h"
#include "assay/io/format.h"
#include "assay/io/input/record_fields.h"
#include "assay/io/rows/cells.h"

namespace assay {

// The records of one file, one at a time. A document is one record to check, and each line of a
// text file is one query.
class RecordReader {
 public:
  // "-" is standard input. Throws an Error if the file cannot be read or is of another kind.
  explicit RecordReader(const std::string& path, RecordKind kind = RecordKind::to_check,
                        FieldMap map = {});

  // A record that cannot be read comes back with its error, and the next is read as usual. If the
  // rest of the file cannot be read, one last record says so.
  std::optional<Record> next();

  double fraction_read() const { return rows_ ? rows_->fraction_read() : stream_.fraction_taken(); }
  bool would_block() const { return stream_.would_block(); }

 private:
  std::unique_ptr<RowReader> open_rows(const std::string& path);
  std::unique_ptr<RowReader> open_text_rows();
  std::optional<Header> header_within(std::size_t lines);
  std::optional<Record> next_row();
  void warn_of_unread_prompt(const Record& record) const;
  std::optional<Record> next_line();
  Record whole_document();

  ByteStream stream_;
  RecordKind kind_;
  FieldMap map_;
  Format format_;
  std::unique_ptr<RowReader> rows_;
  bool is_first_ = true;
  bool finished_ = false;
};

}  // namespace assay
