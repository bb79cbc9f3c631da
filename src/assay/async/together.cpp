#include "assay/async/together.h"

#include "assay/base/error.h"

namespace assay {

void TaskGroup::start(Task<> task) {
  ++running_;
  watch(std::move(task));
}

Detached TaskGroup::watch(Task<> task) {
  try {
    co_await task;
  } catch (const Error&) {
    if (!failure_) failure_ = std::current_exception();
  } catch (...) {
    failure_ = std::current_exception();
  }
  if (--running_ == 0) joining_.wake_all();
}

Task<> TaskGroup::join() {
  while (running_ > 0) co_await joining_.wait();
  if (failure_) std::rethrow_exception(failure_);
}

Task<> Turnstile::pass(Task<> task) {
  if (free_ == 0) {
    co_await queue_.wait();
  } else {
    --free_;
  }
  std::exception_ptr failure;
  try {
    co_await task;
  } catch (...) {
    failure = std::current_exception();
  }
  if (!queue_.wake_one()) ++free_;
  if (failure) std::rethrow_exception(failure);
}

}  // namespace assay
