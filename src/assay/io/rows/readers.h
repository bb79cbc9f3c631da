// Each reader takes from a stream that outlives it, and that detect_format() has seen.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "assay/io/byte_stream.h"
#include "assay/io/rows/cells.h"
#include "assay/io/rows/row.h"

namespace assay {

// JSON Lines, an array, or objects one after another.
std::unique_ptr<RowReader> read_json_rows(ByteStream& stream);

// True if text of no telling name is JSON, even with a broken first line.
bool opens_like_json(ByteStream& stream);

// The rows under `header`, each named by it.
std::unique_ptr<RowReader> read_table_rows(ByteStream& stream, const Header& header);

std::unique_ptr<RowReader> read_parquet_rows(ByteStream& stream, const std::string& path);

}  // namespace assay
