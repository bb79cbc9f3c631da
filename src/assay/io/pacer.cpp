#include "assay/io/pacer.h"

#include <algorithm>
#include <thread>

namespace assay {

Pacer::Pacer(double per_second)
    : interval_(std::chrono::duration_cast<Clock::duration>(
          std::chrono::duration<double>(1 / per_second))) {}

void Pacer::wait_for_turn() {
  std::unique_lock lock(mutex_);
  // A turn is taken only when it has come, since a hold may begin during the wait.
  while (Clock::now() < next_turn_) {
    const Clock::time_point until = next_turn_;
    lock.unlock();
    std::this_thread::sleep_until(until);
    lock.lock();
  }
  next_turn_ = Clock::now() + interval_;
}

void Pacer::hold(std::chrono::milliseconds time) {
  const std::scoped_lock lock(mutex_);
  next_turn_ = std::max(next_turn_, Clock::now() + time);
}

}  // namespace assay
