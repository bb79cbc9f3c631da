#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "assay/text/mapped_text.h"
#include "assay/text/span.h"

namespace assay {

enum class BlockKind { prose, heading, code, table_head, table_row };

struct Block {
  BlockKind kind = BlockKind::prose;
  Span span;                        // of code or a row
  MappedText words;                 // of prose or a heading
  std::vector<MappedText> cells;    // of a row
  int level = 0;                    // of a heading
  std::optional<std::size_t> item;  // where the marker stands, in the first block of a list item
};

// Passes on the blocks of Markdown in order. What the parser would drop or take for code, such as
// "[Anna]: Hello" or an indented paragraph, arrives as prose, and so does text that is not UTF-8.
void read_blocks(std::string_view source, const std::function<void(const Block&)>& on_block);

}  // namespace assay
