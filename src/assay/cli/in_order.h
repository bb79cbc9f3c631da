#pragma once

#include <deque>
#include <functional>

#include "assay/async/together.h"
#include "assay/cli/inputs.h"

namespace assay {

// How much of the input may be under way. It ends at the first of these.
struct InputWindow {
  std::size_t records = 64;
  std::size_t text_bytes = 12'000;
  std::size_t evidence_bytes = 8'000'000;
  // It then starts at one record, so that the first result does not wait for a full batch.
  bool opens_slowly = true;
};

// Works on many records at once, and passes on their outputs in input order.
template <typename Output>
class InOrder {
 public:
  struct Job {
    Record record;
    double fraction_before = 0;  // of all input, or negative if its size is unknown
    double fraction_after = 0;
    std::optional<Output> output;
  };
  using Work = std::function<Task<Output>(const Job&)>;
  using Emit = std::function<void(const Job&, const Output&)>;

  InOrder(Inputs& inputs, InputWindow window, Work work, Emit emit)
      : inputs_(&inputs), window_(window), work_(std::move(work)), emit_(std::move(emit)) {}

  void run() {
    group_.start(fill());
    wait_for(group_.join());
  }

  bool is_oldest(const Job& job) const { return &job == &jobs_.front(); }

 private:
  bool has_room() const {
    std::size_t text = 0;
    std::size_t evidence = 0;
    for (const Job& job : jobs_) {
      text += job.record.text.size();
      if (!job.record.context) continue;
      for (const Document& document : *job.record.context) evidence += document.text.size();
    }
    const std::size_t most =
        window_.opens_slowly ? std::min(window_.records, 1 + 2 * emitted_) : window_.records;
    return jobs_.size() < most && text < window_.text_bytes && evidence < window_.evidence_bytes;
  }

  Task<> fill() {
    while (!group_.has_failed() && has_room() && (jobs_.empty() || !inputs_->would_block())) {
      const double before = inputs_->fraction_taken();
      std::optional<Record> record = inputs_->next();
      if (!record) break;
      jobs_.push_back({std::move(*record), before, inputs_->fraction_taken()});
      group_.start(finish(jobs_.back()));
    }
    co_return;
  }

  Task<> finish(Job& job) {
    job.output.emplace(co_await work_(job));
    for (; !jobs_.empty() && !group_.has_failed(); jobs_.pop_front(), ++emitted_) {
      const Job& oldest = jobs_.front();
      if (!oldest.output) break;
      emit_(oldest, *oldest.output);
    }
    co_await fill();
  }

  Inputs* inputs_;
  InputWindow window_;
  Work work_;
  Emit emit_;
  std::deque<Job> jobs_;
  std::size_t emitted_ = 0;
  TaskGroup group_;
};

}  // namespace assay
