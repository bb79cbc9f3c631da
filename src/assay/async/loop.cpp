#include "assay/async/loop.h"

namespace assay {

Loop& Loop::of_this_thread() {
  thread_local Loop loop;
  return loop;
}

void Loop::post(std::coroutine_handle<> coroutine) {
  const std::scoped_lock lock(mutex_);
  posted_.push_back(coroutine);
  has_post_.notify_one();
}

void Loop::turn() {
  if (ready_.empty()) {
    std::unique_lock lock(mutex_);
    has_post_.wait(lock, [this] { return !posted_.empty() || !idle_.empty(); });
    ready_.swap(posted_);
  }
  auto& queue = ready_.empty() ? idle_ : ready_;
  const std::coroutine_handle<> next = queue.front();
  queue.pop_front();
  next.resume();
}

bool WaitList::wake_one() {
  if (waiters_.empty()) return false;
  Loop::of_this_thread().resume_soon(waiters_.front());
  waiters_.pop_front();
  return true;
}

void WaitList::wake_all() {
  while (!waiters_.empty()) wake_one();
}

}  // namespace assay
