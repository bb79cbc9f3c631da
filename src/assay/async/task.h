#pragma once

#include <exception>
#include <optional>
#include <type_traits>
#include <utility>

#include "assay/async/loop.h"

namespace assay {

template <typename Value>
struct Returned {
  void return_value(Value given) { value.emplace(std::move(given)); }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a task that did not throw has returned
  Value take() { return std::move(*value); }
  std::optional<Value> value;
};

template <>
struct Returned<void> {
  static void return_void() {}
  static void take() {}
};

// A coroutine that starts when it is awaited, once. What it was given by reference must outlive it.
template <typename Value = void>
class [[nodiscard]] Task {
 public:
  // NOLINTNEXTLINE(readability-identifier-naming): the language names it
  struct promise_type : Returned<Value> {
    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    static std::suspend_always initial_suspend() { return {}; }
    void unhandled_exception() { failure = std::current_exception(); }
    std::suspend_always final_suspend() noexcept {
      if (waiter) Loop::of_this_thread().resume_soon(waiter);
      return {};
    }

    std::coroutine_handle<> waiter;
    std::exception_ptr failure;
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Task& operator=(Task&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Task() {
    if (handle_) handle_.destroy();
  }

  bool await_ready() const { return handle_.done(); }
  void await_suspend(std::coroutine_handle<> waiter) {
    handle_.promise().waiter = waiter;
    Loop::of_this_thread().resume_soon(handle_);
  }
  Value await_resume() {
    if (handle_.promise().failure) std::rethrow_exception(handle_.promise().failure);
    return handle_.promise().take();
  }

 private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

// A coroutine that starts at once, that nobody awaits, and that must not throw.
struct Detached {
  // NOLINTNEXTLINE(readability-identifier-naming): the language names it
  struct promise_type {
    static Detached get_return_object() { return {}; }
    static std::suspend_never initial_suspend() { return {}; }
    static std::suspend_never final_suspend() noexcept { return {}; }
    static void return_void() {}
    static void unhandled_exception() { std::terminate(); }
  };
};

// Runs this thread's loop until `task` has ended. For code that is not itself a task.
template <typename Value>
Value wait_for(Task<Value> task) {
  task.await_suspend(nullptr);
  while (!task.await_ready()) Loop::of_this_thread().turn();
  return task.await_resume();
}

template <typename Value>
Task<Value> at_once(Value value) {
  co_return value;
}

}  // namespace assay
