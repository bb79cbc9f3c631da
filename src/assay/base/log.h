#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>

namespace assay {

// Messages go to standard error, above the progress line. Thread-safe.
void log_note(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

// Draws the one line of a terminal that is rewritten in place. An empty line removes it.
void set_status_line(std::string_view line);

// True for a terminal that can move its cursor.
bool is_terminal(std::FILE* stream);
std::size_t terminal_columns(std::FILE* stream);

// `text` on one line, with control characters made visible so that none can steer a terminal.
std::string printable(std::string_view text);

// "1 file" or "2 files".
inline std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// "a, b, c and 40 more".
template <typename Items>
std::string first_few(const Items& items) {
  const std::size_t named = std::min<std::size_t>(items.size(), 10);
  return fmt::format("{}{}", fmt::join(std::span(items).first(named), ", "),
                     named < items.size() ? fmt::format(" and {} more", items.size() - named) : "");
}

}  // namespace assay
