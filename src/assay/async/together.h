// Tasks that run side by side.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "assay/async/task.h"

namespace assay {

// Await join() before this goes out of scope.
class TaskGroup {
 public:
  void start(Task<> task);
  bool has_failed() const { return failure_ != nullptr; }
  // Waits for all, also after a failure, and then throws the first. An Error, which fails only one
  // record, gives way to any other exception.
  Task<> join();

 private:
  Detached watch(Task<> task);

  std::size_t running_ = 0;
  std::exception_ptr failure_;
  WaitList joining_;
};

template <typename Value>
Task<> store_result(Task<Value> task, Value& place) {
  place = co_await task;
}

// The results, in the order of the tasks.
template <typename Value>
Task<std::vector<Value>> all_of(std::vector<Task<Value>> tasks) {
  std::vector<Value> results(tasks.size());
  TaskGroup group;
  for (std::size_t i = 0; i < tasks.size(); ++i)
    group.start(store_result(std::move(tasks[i]), results[i]));
  co_await group.join();
  co_return results;
}

// Lets only so many tasks run at a time, and the rest in the order that they came.
class Turnstile {
 public:
  explicit Turnstile(std::size_t places) : free_(places) {}
  Task<> pass(Task<> task);

 private:
  std::size_t free_;
  WaitList queue_;
};

// Tasks of one key that would run at the same time share the work of the first.
template <typename Value>
class SharedWork {
 public:
  Task<Value> get(std::string key, Task<Value> task) {
    const bool is_first = !running_.contains(key);
    if (is_first) running_[key] = std::make_shared<Work>();
    const std::shared_ptr<Work> work = running_.at(key);
    if (is_first) {
      try {
        work->value = co_await task;
      } catch (...) {
        work->failure = std::current_exception();
      }
      running_.erase(key);
      work->others.wake_all();
    } else {
      co_await work->others.wait();
    }
    if (work->failure) std::rethrow_exception(work->failure);
    co_return work->value;
  }

 private:
  struct Work {
    Value value;
    std::exception_ptr failure;
    WaitList others;
  };

  std::map<std::string, std::shared_ptr<Work>> running_;
};

}  // namespace assay
