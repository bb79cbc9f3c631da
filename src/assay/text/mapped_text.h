#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/text/span.h"

namespace assay {

// Words taken out of marked-up text, which remember where they came from.
class MappedText {
 public:
  // `words` may differ from what stands at `source`, as "&" does from "&amp;".
  void append(std::string_view words, Span source, bool is_code = false);

  // Markup counts as part of the words that it encloses, so a span holds "**both**" marks.
  void open_markup(std::size_t source_begin);
  void close_markup(std::size_t source_end);

  const std::string& text() const { return text_; }
  // `span` is of text(), and not empty.
  Span source_of(Span span) const;
  bool is_code(std::size_t at) const { return piece_at(at).is_code; }

 private:
  struct Piece {
    Span words;
    Span source;
    Span with_markup;
    bool is_code = false;
  };

  const Piece& piece_at(std::size_t at) const;

  std::string text_;
  std::vector<Piece> pieces_;
  std::optional<std::size_t> markup_begin_;
};

}  // namespace assay
