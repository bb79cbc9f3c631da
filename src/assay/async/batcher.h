#pragma once

#include <functional>
#include <iterator>
#include <span>
#include <vector>

#include "assay/async/task.h"

namespace assay {

// Gathers the items of many tasks, and works on them together once the loop has nothing else to do.
template <typename Item, typename Output>
class Batcher {
 public:
  // `work` gives one output for each item. If it throws, each task's items are tried alone, so that
  // only the task at fault fails.
  explicit Batcher(std::function<std::vector<Output>(std::span<const Item>)> work)
      : work_(std::move(work)) {}

  Task<std::vector<Output>> submit(std::vector<Item> items) {
    Call call{std::move(items)};
    if (call.items.empty()) co_return call.outputs;
    waiting_.push_back(&call);
    if (waiting_.size() == 1) {
      co_await WhenIdle();
      serve(std::exchange(waiting_, {}));
      others_.wake_all();
    } else {
      co_await others_.wait();
    }
    if (call.failure) std::rethrow_exception(call.failure);
    co_return std::move(call.outputs);
  }

 private:
  struct Call {
    std::vector<Item> items;
    std::vector<Output> outputs;
    std::exception_ptr failure;
  };

  void serve(const std::vector<Call*>& calls) {
    std::vector<Item> items;
    for (const Call* call : calls)
      items.insert(items.end(), call->items.begin(), call->items.end());
    try {
      std::vector<Output> outputs = work_(items);
      auto next = std::make_move_iterator(outputs.begin());
      for (Call* call : calls) {
        call->outputs.assign(next, next + std::ssize(call->items));
        next += std::ssize(call->items);
      }
    } catch (...) {
      if (calls.size() == 1) {
        calls[0]->failure = std::current_exception();
      } else {
        for (Call* call : calls) serve({call});
      }
    }
  }

  std::function<std::vector<Output>(std::span<const Item>)> work_;
  std::vector<Call*> waiting_;
  WaitList others_;
};

}  // namespace assay
