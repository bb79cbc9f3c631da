#include "assay/async/workers.h"

namespace assay {

struct Workers::Handover : std::suspend_always {
  Workers* workers;
  std::function<void()> job;
  Loop* loop = &Loop::of_this_thread();
  std::coroutine_handle<> waiter;
  std::exception_ptr failure;

  void await_suspend(std::coroutine_handle<> task) {
    waiter = task;
    const std::scoped_lock lock(workers->mutex_);
    workers->jobs_.push_back(this);
    workers->has_job_.notify_one();
  }
};

Task<> Workers::run(std::function<void()> job) {
  if (++unfinished_ > threads_.size() && threads_.size() < most_threads_) {
    threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
  }
  Handover handover{{}, this, std::move(job)};
  co_await handover;
  --unfinished_;
  if (handover.failure) std::rethrow_exception(handover.failure);
}

void Workers::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (has_job_.wait(lock, stop, [this] { return !jobs_.empty(); })) {
    Handover& handover = *jobs_.front();
    jobs_.pop_front();
    lock.unlock();
    try {
      handover.job();
    } catch (...) {
      handover.failure = std::current_exception();
    }
    handover.loop->post(handover.waiter);
    lock.lock();
  }
}

}  // namespace assay
