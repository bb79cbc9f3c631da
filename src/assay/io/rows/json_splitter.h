#pragma once

#include <optional>
#include <string>

#include "assay/io/byte_stream.h"

namespace assay {

// Finds the records in JSON Lines, in an array, or in objects that span several lines, without
// parsing them. A broken record ends where the next one starts, so it costs no other.
class JsonSplitter {
 public:
  struct Piece {
    std::string bytes;
    std::size_t line = 1;
    bool is_row = true;
  };

  explicit JsonSplitter(ByteStream& stream) : stream_(&stream) {}

  // An array that is never closed ends with a piece "[", which is no row, and no JSON.
  std::optional<Piece> next();

 private:
  void skip_to_piece();
  bool at_array_of_records();
  bool ends_at(std::size_t at);
  bool line_continues_piece(std::size_t line_begin);
  std::size_t piece_size();

  ByteStream* stream_;
  bool in_array_ = false;
  bool found_any_ = false;
  std::size_t indent_ = 0;  // of the line where the piece starts
};

}  // namespace assay
