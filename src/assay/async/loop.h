// Each thread has one loop, which runs its coroutines in turn. So they need no locks, and every
// model call happens on that thread.
#pragma once

#include <condition_variable>
#include <coroutine>
#include <deque>
#include <mutex>

namespace assay {

class Loop {
 public:
  static Loop& of_this_thread();

  void resume_soon(std::coroutine_handle<> coroutine) { ready_.push_back(coroutine); }
  void resume_when_idle(std::coroutine_handle<> coroutine) { idle_.push_back(coroutine); }
  // The only member that another thread may call.
  void post(std::coroutine_handle<> coroutine);

  // Resumes one coroutine, and first waits for a post if there is none.
  void turn();

 private:
  std::deque<std::coroutine_handle<>> ready_;
  std::deque<std::coroutine_handle<>> idle_;

  std::mutex mutex_;
  std::condition_variable has_post_;
  std::deque<std::coroutine_handle<>> posted_;
};

// `co_await WhenIdle()` lets all that is ready run first. That is how work gathers into batches.
struct WhenIdle : std::suspend_always {
  static void await_suspend(std::coroutine_handle<> waiter) {
    Loop::of_this_thread().resume_when_idle(waiter);
  }
};

// Coroutines that wait for another to wake them, in the order that they came.
class WaitList {
 public:
  struct Waiting : std::suspend_always {
    WaitList* list;
    void await_suspend(std::coroutine_handle<> waiter) const { list->waiters_.push_back(waiter); }
  };

  Waiting wait() { return {{}, this}; }
  // False if there was none.
  bool wake_one();
  void wake_all();

 private:
  std::deque<std::coroutine_handle<>> waiters_;
};

}  // namespace assay
