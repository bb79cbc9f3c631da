#pragma once

#include <string>
#include <string_view>

#include "assay/io/byte_stream.h"

namespace assay {

// `text` stands for whatever else is plain text, which may still turn out to hold rows.
enum class Format { text, html, pdf, docx, json, json_lines, table, parquet, sqlite };

// A file's name without its folder and its endings: "notes" for "a/notes.md.gz".
std::string stem_of(std::string_view path);

// In lower case, and past the ending of a compression: ".jsonl" for "a.JSONL.gz".
std::string extension_of(std::string_view path);

bool has_known_extension(std::string_view path);

// By the first bytes, and then by the name. Text is left in UTF-8 or Windows-1252, without a byte
// order mark. Throws an Error, with the way to convert it, for a format that assay does not read.
Format detect_format(ByteStream& stream);

}  // namespace assay
