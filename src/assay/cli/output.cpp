#include "assay/cli/output.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <utility>

#include "assay/base/env.h"
#include "assay/base/error.h"
#include "assay/base/files.h"
#include "assay/base/log.h"

namespace assay {
namespace {

[[noreturn]] void fail_to_write(const std::string& path, int error_number) {
  // The reader has seen enough, as `head` has. The parent may have told us to ignore that signal.
  if (error_number == EPIPE) {
    std::signal(SIGPIPE, SIG_DFL);
    std::raise(SIGPIPE);
  }
  throw Error("{}: cannot write it ({}); check the folder, its permissions and free space",
              path == "-" ? "standard output" : path, std::strerror(error_number));
}

}  // namespace

Output::Output(std::string path)
    : path_(std::move(path)), stream_(path_ == "-" ? stdout : std::fopen(path_.c_str(), "we")) {
  if (stream_ == nullptr) fail_to_write(path_, errno);
}

Output::~Output() {
  if (stream_ != stdout) std::fclose(stream_);
}

void Output::write(std::string_view text) {
  set_status_line("");
  if (std::fwrite(text.data(), 1, text.size(), stream_) != text.size() ||
      std::fflush(stream_) != 0) {
    fail_to_write(path_, errno);
  }
}

void Output::write_untrusted(std::string_view text) {
  std::string shown(text);
  if (isatty(fileno(stream_)) != 0) {
    std::ranges::replace_if(
        shown, [](unsigned char byte) { return byte < '\t' || (byte > '\r' && byte < ' '); }, '?');
  }
  write(shown);
}

TextStyle Output::style() const {
  if (!is_terminal(stream_)) return {};
  return {.colour = !env("NO_COLOR"), .width = terminal_columns(stream_)};
}

void write_whole(const std::string& path, std::string_view text) {
  std::error_code ignored;
  const auto kind = std::filesystem::symlink_status(path, ignored);
  if (path != "-" && (!exists(kind) || is_regular_file(kind))) {
    write_atomically(path, text);
  } else {
    Output(path).write_untrusted(text);
  }
}

void require_writable(const std::string& output) {
  std::error_code ignored;
  if (output == "-") return;
  if (std::filesystem::is_directory(output, ignored)) fail_to_write(output, EISDIR);
  const std::filesystem::path path = std::filesystem::absolute(output);
  if (access((std::filesystem::exists(path, ignored) ? path : path.parent_path()).c_str(), W_OK) !=
      0)
    fail_to_write(output, errno);
}

void refuse_to_overwrite(const std::string& output, const std::string& input) {
  std::error_code no_such_file;
  if (std::filesystem::is_regular_file(output, no_such_file) &&
      std::filesystem::equivalent(output, input == "-" ? "/dev/stdin" : input, no_such_file)) {
    throw Error("-o {} would overwrite an input; choose another name", output);
  }
}

void warn_of_title_fallbacks(std::size_t count) {
  if (count == 0) return;
  log_warning(fmt::format("{} had a title that no document has, so all documents were searched",
                          count_of(count, "record")));
}

}  // namespace assay
