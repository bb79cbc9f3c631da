#pragma once

#include <optional>
#include <string>

#include "assay/io/lenient_json.h"

namespace assay {

// One entry of a file that holds many.
struct Row {
  Json fields;
  std::string place;        // "FILE:LINE", or "FILE:ROW" where there are no lines
  std::string text;         // of JSON, as it was written
  bool from_cells = false;  // every value is a string, though it may spell a list
  // The cause and the remedy, if this row could not be read. The next is read as usual.
  std::optional<std::string> error;
};

class RowReader {
 public:
  virtual ~RowReader() = default;
  // Throws an Error if the rest of the file cannot be read.
  virtual std::optional<Row> next() = 0;
  virtual double fraction_read() const = 0;
};

}  // namespace assay
