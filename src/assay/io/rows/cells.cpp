#include "assay/io/rows/cells.h"

#include <algorithm>
#include <map>
#include <utility>

#include "assay/io/ascii.h"

namespace assay {
namespace {

bool is_delimiter(int byte, char delimiter) {
  return std::cmp_equal(byte, static_cast<unsigned char>(delimiter));
}

bool ends_cell(int byte, char delimiter) {
  return is_delimiter(byte, delimiter) || byte == '\n' || byte == '\r' || byte == ByteStream::end;
}

struct Quoted {
  std::string value;
  std::size_t end = 0;
  bool fills_cell = false;  // else the quote is part of the text, or is never closed
};

Quoted peek_quoted(ByteStream& stream, std::size_t at, char delimiter, char escape) {
  Quoted quoted;
  for (++at; stream.peek(at) != ByteStream::end; ++at) {
    if (stream.peek(at) == escape && stream.peek(at + 1) == '"') {
      ++at;
    } else if (stream.peek(at) == '"') {
      quoted.end = stream.past(" ", at + 1);
      quoted.fills_cell = ends_cell(stream.peek(quoted.end), delimiter);
      break;
    }
    quoted.value += static_cast<char>(stream.peek(at));
  }
  return quoted;
}

std::size_t add_cell(ByteStream& stream, std::size_t at, char delimiter, CellLine& line) {
  if (const std::size_t quote = stream.past(" ", at); stream.peek(quote) == '"') {
    // Spark and MySQL put a backslash before a quote, where spreadsheets double it.
    for (const char escape : {'"', '\\'}) {
      Quoted quoted = peek_quoted(stream, quote, delimiter, escape);
      if (quoted.fills_cell) {
        line.values.push_back(std::move(quoted.value));
        line.spans.push_back({quote, quoted.end});
        return quoted.end;
      }
      // Tab-separated files often have no quoting at all.
      const bool ran_on = quoted.end == 0 || quoted.value.find('\n') != std::string::npos;
      if (escape == '\\' && ran_on && delimiter != '\t') line.has_open_quote = true;
    }
  }
  Span span{at, at};
  while (!ends_cell(stream.peek(span.end), delimiter)) ++span.end;
  line.values.emplace_back(span.of(stream.arrived()));
  line.spans.push_back(span);
  return span.end;
}

// Excel reads "sep=;" on the first line as the delimiter.
std::optional<Header> declared_header(ByteStream& stream) {
  const auto first = peek_cells(stream, 0, '\n');
  if (!first || first->values[0].size() != 5 || !first->values[0].starts_with("sep=")) {
    return std::nullopt;
  }
  return Header{first->values[0].back(), first->next};
}

// The column of row labels often has no name.
std::size_t named_columns(const CellLine& line) {
  return line.filled() + (ascii::trim(line.values[0]).empty() ? 1 : 0);
}

bool is_prose(const std::string& cell) {
  return cell.ends_with('.') || std::ranges::count(cell, ' ') > 5;
}

struct PlacedLine {
  std::size_t at;
  CellLine cells;
};

std::vector<PlacedLine> first_lines(ByteStream& stream, Header start) {
  constexpr std::size_t telling_lines = 40;
  std::vector<PlacedLine> lines;
  for (std::size_t at = start.at; lines.size() < telling_lines;) {
    const auto line = peek_cells(stream, at, start.delimiter);
    if (!line) break;
    if (!line->is_blank()) lines.push_back({at, *line});
    at = line->next;
  }
  return lines;
}

std::size_t lines_of_one_width(const std::vector<PlacedLine>& lines) {
  std::map<std::size_t, std::size_t> by_width;
  std::size_t most = 0;
  for (const auto& [at, cells] : lines) {
    if (cells.values.size() > 1) most = std::max(most, ++by_width[cells.values.size()]);
  }
  return most;
}

}  // namespace

std::size_t CellLine::filled() const {
  return std::ranges::count_if(values,
                               [](const auto& value) { return !ascii::trim(value).empty(); });
}

std::optional<CellLine> peek_cells(ByteStream& stream, std::size_t at, char delimiter) {
  if (stream.peek(at) == ByteStream::end) return std::nullopt;
  CellLine line;
  at = add_cell(stream, at, delimiter, line);
  while (delimiter != '\n' && is_delimiter(stream.peek(at), delimiter)) {
    at = add_cell(stream, at + 1, delimiter, line);
  }
  if (stream.peek(at) == '\r' && stream.peek(at + 1) == '\n') ++at;
  line.next = stream.peek(at) == ByteStream::end ? at : at + 1;
  return line;
}

std::optional<Header> find_header(ByteStream& stream, std::size_t most_lines,
                                  const std::function<bool(std::string_view)>& is_wanted) {
  const auto declared = declared_header(stream);
  const std::string choices = declared ? std::string{declared->delimiter} : std::string(delimiters);
  std::optional<Header> best;
  std::size_t most_cells = 0;
  std::size_t at = declared ? declared->at : 0;
  // A title such as "Summary" is a wanted name too, so the fullest line wins.
  for (std::size_t seen = 0; seen < most_lines && stream.peek(at) != ByteStream::end; ++seen) {
    for (const char delimiter : choices) {
      const auto line = peek_cells(stream, at, delimiter);
      if (!line || named_columns(*line) <= most_cells ||
          std::ranges::none_of(line->values, is_wanted))
        continue;
      // A row may hold such a word too, beside its text.
      if (best && std::ranges::any_of(line->values, is_prose)) continue;
      best = {delimiter, at};
      most_cells = named_columns(*line);
    }
    while (!ends_cell(stream.peek(at), '\n')) ++at;
    at = stream.past("\r\n", at);
  }
  // In a list of one column, a comma is part of the text.
  if (best && most_cells == 1 &&
      peek_cells(stream, best->at, ',').value_or(CellLine{}).values.size() == 1 &&
      best->delimiter == '\t') {
    best->delimiter = '\n';
  }
  return best;
}

Header guess_header(ByteStream& stream) {
  const auto declared = declared_header(stream);
  Header header = declared.value_or(Header{});
  if (!declared) {
    header.delimiter = std::ranges::max(delimiters, {}, [&](char delimiter) {
      return lines_of_one_width(first_lines(stream, {delimiter}));
    });
  }
  const std::vector<PlacedLine> lines = first_lines(stream, header);
  std::size_t width = 0;
  for (const auto& [at, cells] : lines) width = std::max(width, cells.filled());
  for (const auto& [at, cells] : lines) {
    // A wide table may lack a few names.
    if (4 * named_columns(cells) >= 3 * width) return {header.delimiter, at};
  }
  return header;
}

}  // namespace assay
