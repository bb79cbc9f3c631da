#pragma once

#include <chrono>
#include <mutex>

namespace assay {

// Spaces out the requests of many threads to one service.
class Pacer {
 public:
  explicit Pacer(double per_second);

  void wait_for_turn();
  // Nobody gets a turn for this long.
  void hold(std::chrono::milliseconds time);

 private:
  using Clock = std::chrono::steady_clock;

  std::mutex mutex_;
  Clock::duration interval_;
  Clock::time_point next_turn_;
};

}  // namespace assay
