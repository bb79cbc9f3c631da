#include "assay/base/progress.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "assay/base/log.h"

namespace assay {
namespace {

std::string bar(double fraction) {
  constexpr int width = 20;
  return fmt::format("[{:<{}}] ", std::string(std::lround(fraction * width), '='), width);
}

}  // namespace

Progress::Progress(std::string label)
    : label_(std::move(label)), in_terminal_(is_terminal(stderr)) {}

Progress::~Progress() { set_status_line(""); }

void Progress::update(double fraction, std::string_view detail) {
  using std::chrono_literals::operator""ms;
  const auto now = Clock::now();
  fraction = std::min(fraction, 1.0);
  if (!std::exchange(started_, true)) {
    first_fraction_ = std::max(fraction, 0.0);
    start_ = last_shown_ = now;
  }
  if (now - last_shown_ < (in_terminal_ ? 100ms : 10'000ms)) return;
  last_shown_ = now;

  std::string line = label_ + " ";
  if (fraction >= 0) {
    line += fmt::format("{}{:.0f}%, ", in_terminal_ ? bar(fraction) : "", 100 * fraction);
  }
  line += detail;
  if (fraction > first_fraction_) {
    const double elapsed = std::chrono::duration<double>(now - start_).count();
    const double left = elapsed * (1 - fraction) / (fraction - first_fraction_);
    line += fmt::format(", {} left", format_duration(left));
  }
  if (!in_terminal_) {
    log_note(line);
    return;
  }
  // A line that wraps cannot be rewritten, and its end matters most.
  const std::size_t room = terminal_columns(stderr) - 1;
  set_status_line(line.size() > room ? line.substr(line.size() - room) : line);
}

std::string format_duration(double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 60) return fmt::format("{}s", whole);
  if (whole < 3600) return fmt::format("{}m {:02}s", whole / 60, whole % 60);
  return fmt::format("{}h {:02}m", whole / 3600, whole % 3600 / 60);
}

}  // namespace assay
