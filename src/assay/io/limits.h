// Far above ordinary use. docs/inputs.md states them too.
#pragma once

#include <cstddef>

namespace assay::limits {

// Of one document or one record, unpacked. A file of many records may have any size.
inline constexpr std::size_t text_bytes = 256'000'000;
// Of a PDF or a DOCX file, which may be mostly pictures, and of Parquet that is not a plain file.
inline constexpr std::size_t binary_bytes = 1'000'000'000;

// A compressed file may grow this many times, once it has given `free_expansion_bytes`.
inline constexpr std::size_t expansion = 500;
inline constexpr std::size_t free_expansion_bytes = 64'000'000;

inline constexpr int json_depth = 200;  // writing JSON out again recurses
inline constexpr std::size_t table_cells = 5'000'000;

}  // namespace assay::limits
