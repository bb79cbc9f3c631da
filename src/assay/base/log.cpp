#include "assay/base/log.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <mutex>

#include "assay/base/env.h"

namespace assay {
namespace {

std::mutex stderr_mutex;
bool status_shown = false;

void write_replacing_status(const std::string& text, bool is_status) {
  const std::scoped_lock lock(stderr_mutex);
  if (status_shown) std::fputs("\r\x1b[K", stderr);
  std::fputs(text.c_str(), stderr);
  status_shown = is_status;
}

void write_message(std::string_view prefix, std::string_view message) {
  write_replacing_status(fmt::format("{}{}\n", prefix, printable(message)), false);
}

}  // namespace

void log_note(std::string_view message) { write_message("", message); }
void log_warning(std::string_view message) { write_message("assay: warning: ", message); }
void log_error(std::string_view message) { write_message("assay: ", message); }

void set_status_line(std::string_view line) {
  write_replacing_status(printable(line), !line.empty());
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0 && env("TERM") != "dumb"; }

std::size_t terminal_columns(std::FILE* stream) {
  winsize size{};
  const bool known = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return known ? size.ws_col : 80;
}

std::string printable(std::string_view text) {
  constexpr std::string_view white_space = " \t\r\n\v\f";
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (white_space.find(text[i]) != std::string_view::npos) {
      if (byte == ' ' || !result.ends_with(' ')) result += ' ';
    } else if (byte < 0x20 || byte == 0x7f) {
      result += fmt::format("\\x{:02x}", byte);
    } else if (byte == 0xc2 && next >= 0x80 && next < 0xa0) {  // U+0080 to U+009F
      result += fmt::format("\\x{:02x}", next);
      ++i;
    } else {
      result += text[i];
    }
  }
  return result;
}

}  // namespace assay
