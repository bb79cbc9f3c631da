#include "assay/text/mapped_text.h"

#include <algorithm>

namespace assay {

void MappedText::append(std::string_view words, Span source, bool is_code) {
  if (words.empty()) return;
  pieces_.push_back({.words = {text_.size(), text_.size() + words.size()},
                     .source = source,
                     .with_markup = {markup_begin_.value_or(source.begin), source.end},
                     .is_code = is_code});
  text_ += words;
  markup_begin_.reset();
}

void MappedText::open_markup(std::size_t source_begin) {
  if (!markup_begin_) markup_begin_ = source_begin;
}

void MappedText::close_markup(std::size_t source_end) {
  markup_begin_.reset();
  if (!pieces_.empty()) pieces_.back().with_markup.end = source_end;
}

Span MappedText::source_of(Span span) const {
  const auto is_copy = [](const Piece& piece) { return piece.words.size() == piece.source.size(); };
  const Piece& first = piece_at(span.begin);
  const Piece& last = piece_at(span.end - 1);
  Span source{first.with_markup.begin, last.with_markup.end};
  if (span.begin > first.words.begin && is_copy(first)) {
    source.begin = first.source.begin + (span.begin - first.words.begin);
  }
  if (span.end < last.words.end && is_copy(last)) {
    source.end = last.source.begin + (span.end - last.words.begin);
  }
  return source;
}

const MappedText::Piece& MappedText::piece_at(std::size_t at) const {
  return *std::ranges::upper_bound(pieces_, at, {}, [](const Piece& p) { return p.words.end; });
}

}  // namespace assay
