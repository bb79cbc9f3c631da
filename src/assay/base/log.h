#pragma once

#include <cstdio>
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

}  // namespace assay
