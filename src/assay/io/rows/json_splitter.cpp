#include "assay/io/rows/json_splitter.h"

#include <algorithm>
#include <utility>

#include "assay/io/ascii.h"
#include "assay/io/encoding.h"

namespace assay {
namespace {

bool is_at(ByteStream& stream, std::size_t at, std::string_view text) {
  return std::ranges::all_of(text, [&](unsigned char byte) { return stream.peek(at++) == byte; });
}

bool is_line_end(int byte) { return byte == '\n' || byte == '\r' || byte == ByteStream::end; }

// The place after the string that opens at `at`, or the end of its line.
std::size_t past_string(ByteStream& stream, std::size_t at) {
  for (++at; !is_line_end(stream.peek(at)); ++at) {
    if (stream.peek(at) == '"') return at + 1;
    if (stream.peek(at) == '\\' && !is_line_end(stream.peek(at + 1))) ++at;
  }
  return at;
}

// The place of the value that `quoted_key` has in the object at `at` itself, not in one within it.
std::optional<std::size_t> place_of_value(ByteStream& stream, std::size_t at,
                                          std::string_view quoted_key) {
  std::size_t depth = 0;
  do {
    const int byte = stream.peek(at);
    if (byte == ByteStream::end) break;
    if (byte == '{' || byte == '[') ++depth;
    if (byte == '}' || byte == ']') --depth;
    if (depth == 1 && is_at(stream, at, quoted_key)) {
      const std::size_t after = stream.past(ascii::white_space, at + quoted_key.size());
      if (stream.peek(after) == ':') return stream.past(ascii::white_space, after + 1);
    }
    at = byte == '"' ? past_string(stream, at) : at + 1;
  } while (depth > 0);
  return std::nullopt;
}

// A record may have a role too, but not first. "content" is first wherever keys are sorted.
bool is_chat_turn(ByteStream& stream, std::size_t at) {
  const std::size_t key = stream.past(ascii::white_space, at + 1);
  if (!is_at(stream, key, R"("content")")) return is_at(stream, key, R"("role")");
  if (place_of_value(stream, at, R"("role")")) return true;
  const auto type = place_of_value(stream, at, R"("type")");  // as LangChain and Ragas write it
  return type && (is_at(stream, *type, R"("human")") || is_at(stream, *type, R"("system")") ||
                  is_at(stream, *type, R"("ai")"));
}

}  // namespace

// An array of chat messages is one record.
bool JsonSplitter::at_array_of_records() {
  if (in_array_ || stream_->peek() != '[') return false;
  const std::size_t first = stream_->past(ascii::white_space, 1);
  if (stream_->peek(first) != '{') return stream_->peek(first) == ']' && !found_any_;
  return !is_chat_turn(*stream_, first);
}

void JsonSplitter::skip_to_piece() {
  for (;;) {
    const std::string gap = stream_->take(stream_->past(" \t\r\n,"));
    if (const std::size_t newline = gap.rfind('\n'); newline != std::string::npos) {
      indent_ = gap.size() - newline - 1;
    }
    if (is_at(*stream_, 0, utf8_mark)) {  // of a file that was joined to another
      stream_->take(utf8_mark.size());
    } else if (in_array_ ? stream_->peek() == ']' : at_array_of_records()) {
      stream_->take(1);
      in_array_ = !in_array_;
    } else {
      return;
    }
  }
}

// Outside all brackets, at a place after the piece's first byte.
bool JsonSplitter::ends_at(std::size_t at) {
  const int next = stream_->peek(at);
  if (is_line_end(next) || (in_array_ && (next == ',' || next == ']'))) return true;
  if (stream_->peek(at - 1) != '}') return false;
  const int after = stream_->peek(stream_->past(" \t,", at));
  return after == '{' || is_line_end(after);
}

bool JsonSplitter::line_continues_piece(std::size_t line_begin) {
  const std::size_t at = stream_->past(" \t", line_begin);
  const int first = stream_->peek(at);
  if (first == ByteStream::end) return false;
  return at - line_begin > indent_ || is_line_end(first) || first == '"' || first == '}' ||
         first == ']';
}

std::size_t JsonSplitter::piece_size() {
  std::size_t depth = 0;
  std::size_t at = 0;
  do {
    const int byte = stream_->peek(at);
    if (byte == ByteStream::end || (is_line_end(byte) && !line_continues_piece(at + 1))) break;
    if (byte == '{' || byte == '[') ++depth;
    if ((byte == '}' || byte == ']') && depth > 0) --depth;
    at = byte == '"' ? past_string(*stream_, at) : at + 1;
  } while (depth > 0 || !ends_at(at));
  return at;
}

std::optional<JsonSplitter::Piece> JsonSplitter::next() {
  skip_to_piece();
  const std::size_t line = stream_->line();
  if (stream_->peek() == ByteStream::end) {
    if (std::exchange(in_array_, false)) return Piece{"[", line, /*is_row=*/false};
    return std::nullopt;
  }
  found_any_ = true;
  return Piece{stream_->take(piece_size()), line};
}

}  // namespace assay
