// The entries of an index, and how they are stored. A change here needs a new index format.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "assay/io/document.h"

namespace assay {

// Runs of whole passages, about a paragraph long, that cross no page and no heading. Each keeps
// its document's title, the headings above it and its place.
std::vector<Document> cut_into_excerpts(Document document);

// The title, the headings and the text: what is searched and embedded.
std::string readable_text(const Document& excerpt);

std::string pack_excerpt(const Document& excerpt);
// Throws an Error if the bytes are damaged.
Document unpack_excerpt(std::string_view bytes);

namespace tag {

// On the first excerpt of each document.
inline constexpr std::uint64_t opening = 1;
std::uint64_t file(std::string_view path);
std::uint64_t source(std::string_view name);
std::uint64_t title(std::string_view key);
// Of a document as it is now, in one file.
std::uint64_t version(const Document& document, std::uint64_t file);
// Also the id of the text's vector, so it is never negative as a signed number.
std::uint64_t content(std::string_view readable_text);

}  // namespace tag
}  // namespace assay
