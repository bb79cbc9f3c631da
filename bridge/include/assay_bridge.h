// The C interface of the Rust crates. Results arrive through callbacks, so no buffer changes owner.
// A callback must not throw. A call that fails passes its reason to `on_error`, and returns null or
// false. Text is UTF-8, but for paths and payloads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

extern "C" {

struct BridgeText {
  const char* data;
  std::size_t size;
};

struct BridgeTextSink {
  void* context;
  void (*take)(void* context, BridgeText text);
};

// Tokenizers.

struct BridgeTokenizer;

struct BridgeToken {
  std::uint32_t id;
  std::uint32_t type;
  bool from_template;  // put there by the tokenizer's template, not read from the text
  std::size_t begin;   // in bytes, if offsets were asked for of a single text
  std::size_t end;
};

using BridgeTokenSink = void (*)(void* context, BridgeToken token);
using BridgeSpecialSink = void (*)(void* context, std::uint32_t id, BridgeText text);

// Reads a tokenizer.json, with truncation and padding turned off.
BridgeTokenizer* bridge_tokenizer_new(BridgeText json, bool matches_specials,
                                      BridgeTextSink on_error);
void bridge_tokenizer_free(BridgeTokenizer* tokenizer);
// `second` may be null.
bool bridge_tokenizer_encode(const BridgeTokenizer* tokenizer, BridgeText first,
                             const BridgeText* second, bool with_template, bool with_offsets,
                             void* context, BridgeTokenSink on_token, BridgeTextSink on_error);
void bridge_tokenizer_specials(const BridgeTokenizer* tokenizer, void* context,
                               BridgeSpecialSink on_special);
bool bridge_tokenizer_decode(const BridgeTokenizer* tokenizer, const std::uint32_t* ids,
                             std::size_t count, bool with_specials, BridgeTextSink on_text,
                             BridgeTextSink on_error);

// Languages.

// Gives the ISO 639-3 code of the likeliest, if there is one. True if that is reliable.
bool bridge_language(BridgeText text, BridgeTextSink on_code);

// Chat templates.

struct BridgeTemplate;

BridgeTemplate* bridge_template_new(BridgeText source, BridgeTextSink on_error);
void bridge_template_free(BridgeTemplate* chat);
// `variables` is a JSON object.
bool bridge_template_render(const BridgeTemplate* chat, BridgeText variables,
                            BridgeTextSink on_text, BridgeTextSink on_error);

// Markdown: CommonMark with tables, footnotes, strikethrough, task lists and front matter.

enum class BridgeEvent : std::uint8_t {
  start,
  end,
  text,
  inline_code,
  html,
  footnote_reference,
  line_break,
  other
};

enum class BridgeTag : std::uint8_t {
  other,
  heading,
  fenced_code,
  indented_code,
  html_block,
  list,
  item,
  footnote,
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

// Parquet.

struct BridgeParquet;

// `source` is a path or the file's bytes.
BridgeParquet* bridge_parquet_open(BridgeText source, bool is_path, std::uint64_t* count,
                                   BridgeTextSink on_error);
void bridge_parquet_free(BridgeParquet* rows);
// Passes on the next row as JSON, and nothing at the end.
bool bridge_parquet_next(BridgeParquet* rows, BridgeTextSink on_row, BridgeTextSink on_error);

// Tantivy. A reader is thread-safe, and keeps seeing the commit that it opened.

struct BridgeWriter;
struct BridgeReader;

// As a filter: the entries with any of them, or all if there are none.
struct BridgeTags {
  const std::uint64_t* data;
  std::size_t count;
};

struct BridgeEntry {
  BridgeText words;  // between spaces; they are stemmed, and ranked by BM25
  BridgeTags tags;
  std::array<std::uint64_t, 2> keys;  // come back from a listing
  BridgeText payload;
};

struct BridgeFound {
  std::uint64_t address;  // valid for one reader
  std::array<std::uint64_t, 2> keys;
  float score;
};

using BridgeFoundSink = void (*)(void* context, BridgeFound found);

struct BridgeWriterOptions {
  std::size_t threads;
  std::size_t bytes_per_thread;
  std::size_t merged_at_once;  // segments
  std::size_t largest_merged;  // entries
};

// Makes an empty index if the folder has none.
BridgeWriter* bridge_writer_open(BridgeText folder, BridgeWriterOptions options,
                                 BridgeTextSink on_error);
void bridge_writer_free(BridgeWriter* writer);
bool bridge_writer_add(BridgeWriter* writer, const BridgeEntry* entry, BridgeTextSink on_error);
// Of the entries that were added before this call.
void bridge_writer_delete(BridgeWriter* writer, std::uint64_t tag);
// Publishes all changes at once, with `note`. It frees the writer, also if it fails.
bool bridge_writer_commit(BridgeWriter* writer, BridgeText note, BridgeTextSink on_error);

BridgeReader* bridge_reader_open(BridgeText folder, BridgeTextSink on_note,
                                 BridgeTextSink on_error);
void bridge_reader_free(BridgeReader* reader);
bool bridge_reader_count(const BridgeReader* reader, BridgeTags tags, std::size_t* count,
                         BridgeTextSink on_error);
bool bridge_reader_list(const BridgeReader* reader, BridgeTags tags, void* context,
                        BridgeFoundSink on_found, BridgeTextSink on_error);
// Best first. With tags, entries without any of the words come last. `limit` is at least 1.
bool bridge_reader_search(const BridgeReader* reader, BridgeText words, BridgeTags tags,
                          std::size_t limit, void* context, BridgeFoundSink on_found,
                          BridgeTextSink on_error);
bool bridge_reader_payload(const BridgeReader* reader, std::uint64_t address,
                           BridgeTextSink on_payload, BridgeTextSink on_error);
}

inline BridgeText bridged(std::string_view text) { return {text.data(), text.size()}; }

inline BridgeTextSink into_string(std::string& target) {
  return {&target, [](void* context, BridgeText text) {
            static_cast<std::string*>(context)->assign(text.data, text.size);
          }};
}
