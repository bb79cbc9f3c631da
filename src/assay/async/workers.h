#pragma once

#include <functional>
#include <thread>
#include <vector>

#include "assay/async/task.h"

namespace assay {

// Threads for calls that wait, such as HTTP requests. They start as they are needed.
class Workers {
 public:
  explicit Workers(std::size_t most_threads) : most_threads_(most_threads) {}

  // Jobs start in the order that they came. What one throws is thrown here.
  Task<> run(std::function<void()> job);

 private:
  struct Handover;

  void serve(const std::stop_token& stop);

  std::size_t most_threads_;
  std::mutex mutex_;
  std::condition_variable_any has_job_;
  std::deque<Handover*> jobs_;
  std::size_t unfinished_ = 0;         // for the loop's thread alone
  std::vector<std::jthread> threads_;  // last, so that they end first
};

}  // namespace assay
