// The C interface of the Rust crates. Results arrive through callbacks, so no buffer changes owner.
// All text is UTF-8. A callback must not throw.
#pragma once

#include <cstddef>
#include <cstdint>

extern "C" {

struct BridgeText {
  const char* data;
  std::size_t size;
};

using BridgeTextSink = void (*)(void* context, BridgeText text);

// Tokenizers. A call that fails passes its reason to `on_error` and returns null or false.

struct BridgeTokenizer;

struct BridgeToken {
  std::uint32_t id;
  std::uint32_t type;
  bool from_template;  // put there by the tokenizer's template, not read from the text
};

using BridgeTokenSink = void (*)(void* context, BridgeToken token);
using BridgeSpecialSink = void (*)(void* context, std::uint32_t id, BridgeText text);

// Reads a tokenizer.json, with truncation, padding and the matching of special tokens turned off.
BridgeTokenizer* bridge_tokenizer_new(BridgeText json, void* context, BridgeTextSink on_error);
void bridge_tokenizer_free(BridgeTokenizer* tokenizer);
// `second` may be null.
bool bridge_tokenizer_encode(const BridgeTokenizer* tokenizer, BridgeText first,
                             const BridgeText* second, bool with_template, void* context,
                             BridgeTokenSink on_token, BridgeTextSink on_error);
void bridge_tokenizer_specials(const BridgeTokenizer* tokenizer, void* context,
                               BridgeSpecialSink on_special);

// Markdown: CommonMark with tables, footnotes, strikethrough, task lists and front matter.

enum class BridgeEvent : std::uint8_t {
  start,
  end,
  text,
  inline_code,
  html,
  footnote_reference,
  soft_break,
  hard_break,
  other
};

enum class BridgeTag : std::uint8_t {
  other,
  paragraph,
  heading,
  block_quote,
  fenced_code,
  indented_code,
  html_block,
  list,
  item,
  footnote,
  table,
  table_head,
  table_row,
  table_cell,
  emphasis,
  strong,
  strikethrough,
  link,
  image,
  front_matter
};

struct BridgeMarkdownEvent {
  BridgeEvent event;
  BridgeTag tag;       // of a start or an end
  std::uint8_t level;  // of a heading, 1 to 6; of a list, 1 if it is numbered
  std::size_t begin;   // bytes of the source
  std::size_t end;
  BridgeText text;  // with escapes and entities resolved; valid during the callback
};

using BridgeMarkdownSink = void (*)(void* context, const BridgeMarkdownEvent* event);

// False if `source` is not UTF-8.
bool bridge_markdown_walk(BridgeText source, void* context, BridgeMarkdownSink on_event);
}
