#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace assay {

// Shows how far a job is and the time left, on standard error: a bar in a terminal, and a plain
// line every ten seconds in a log. A job that ends quickly shows nothing.
class Progress {
 public:
  explicit Progress(std::string label);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  // `fraction` runs from 0 to 1, and is negative when the size of the job is unknown.
  // The first call sets the starting point, so a resumed job gets a true estimate.
  void update(double fraction, std::string_view detail);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool in_terminal_;
  bool started_ = false;
  double first_fraction_ = 0;
  Clock::time_point start_;
  Clock::time_point last_shown_;
};

// "45s", "3m 05s" or "2h 10m".
std::string format_duration(double seconds);

}  // namespace assay
