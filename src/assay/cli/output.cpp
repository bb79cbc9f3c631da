#include "assay/cli/output.h"

#include <cerrno>
#include <cstring>
#include <utility>

#include "assay/base/env.h"
#include "assay/base/error.h"
#include "assay/base/log.h"

namespace assay {

Output::Output(std::string path)
    : path_(std::move(path)), stream_(path_ == "-" ? stdout : std::fopen(path_.c_str(), "we")) {
  if (stream_ == nullptr) fail();
}

Output::~Output() {
  if (stream_ != stdout) std::fclose(stream_);
}

void Output::write(std::string_view text) {
  set_status_line("");
  if (std::fwrite(text.data(), 1, text.size(), stream_) != text.size() ||
      std::fflush(stream_) != 0) {
    fail();
  }
}

TextStyle Output::style() const {
  if (!is_terminal(stream_)) return {};
  return {.colour = !env("NO_COLOR"), .width = terminal_columns(stream_)};
}

void Output::fail() const {
  throw Error("{}: cannot write it ({}); check the folder, its permissions and free space",
              path_ == "-" ? "standard output" : path_, std::strerror(errno));
}

}  // namespace assay
