#include "assay/tensor/rollout/scheduler.h"

#include <algorithm>
#include <ranges>

namespace assay {
namespace {

constexpr auto block_size = static_cast<std::size_t>(kv_block);

BlockPool::Content content_of(const Sequence& sequence, std::size_t block) {
  BlockPool::Content content{sequence.prefix, {}};
  std::copy_n(&sequence.tokens[block * block_size], block_size, content.second.begin());
  return content;
}

}  // namespace

Scheduler::Scheduler(RolloutLimits limits)
    : limits_(limits), pool_(std::min<std::size_t>(limits.cache_tokens / 4, 4096) / block_size) {}

void Scheduler::add(std::size_t request, const std::vector<std::int64_t>& prompt, std::size_t draws,
                    std::size_t most_tokens) {
  const std::size_t own = most_tokens + block_size;
  const std::size_t room = limits_.cache_tokens - std::min(limits_.cache_tokens, prompt.size());
  const std::size_t together = std::clamp<std::size_t>(room / own, 1, limits_.sequences);
  for (std::size_t draw = 0; draw < draws; draw += together) {
    const std::size_t count = std::min(together, draws - draw);
    waiting_.push_back({request, draw, count - 1, prompt, own + prompt.size() / count});
  }
}

void Scheduler::admit() {
  while (!waiting_.empty()) {
    const std::size_t places = waiting_.front().siblings + 1;
    const std::size_t tokens = places * waiting_.front().reserved;
    const bool fits = places_taken_ + places <= limits_.sequences &&
                      tokens_reserved_ + tokens <= limits_.cache_tokens;
    if (!fits && !running_.empty()) return;
    places_taken_ += places;
    tokens_reserved_ += tokens;
    running_.splice(running_.end(), waiting_, waiting_.begin());
  }
}

// The last token is always computed, for its logits.
void Scheduler::reuse_known_blocks(Sequence& sequence) {
  while (sequence.computed % block_size == 0 &&
         sequence.computed + block_size < sequence.tokens.size()) {
    const auto known = pool_.find(content_of(sequence, sequence.blocks.size()));
    if (!known) return;
    pool_.retain(known->block);
    sequence.blocks.push_back(known->block);
    sequence.prefix = known->prefix;
    sequence.computed += block_size;
  }
}

void Scheduler::schedule(Sequence& sequence, std::size_t count, Step& step) {
  CacheLayout& layout = step.batch.layout;
  std::vector<std::int64_t>& blocks = sequence.blocks;
  const std::size_t begin = sequence.computed;
  sequence.computed += count;
  if (begin % block_size != 0 && pool_.is_shared(blocks.back())) {
    layout.copied_from.push_back(blocks.back());
    pool_.release(blocks.back());
    blocks.back() = pool_.allocate();
    layout.copied_to.push_back(blocks.back());
  }
  while (blocks.size() * block_size < sequence.computed) blocks.push_back(pool_.allocate());
  // Published before they are computed, so that later sequences of this step share them too.
  for (std::size_t full = begin / block_size; full < sequence.computed / block_size; ++full)
    sequence.prefix = pool_.publish(blocks[full], content_of(sequence, full));

  step.batch.add(std::span(sequence.tokens).subspan(begin, count), static_cast<std::int64_t>(begin),
                 blocks);
  if (sequence.computed < sequence.tokens.size()) return;
  step.batch.wanted.push_back(std::ssize(step.batch.ids) - 1);
  step.readers.push_back(&sequence);
}

Step Scheduler::next() {
  admit();
  Step step;
  for (Sequence& sequence : running_) {
    const std::size_t room = limits_.step_tokens - step.batch.ids.size();
    if (room == 0) break;
    reuse_known_blocks(sequence);
    schedule(sequence, std::min(room, sequence.tokens.size() - sequence.computed), step);
  }
  step.batch.layout.blocks = pool_.size();
  return step;
}

Sequence& Scheduler::fork(Sequence& first) {
  const auto place = std::ranges::find(running_, &first, [](auto& next) { return &next; });
  Sequence& sibling = *running_.insert(place, first);
  sibling.draw += first.siblings--;
  sibling.siblings = 0;
  for (const std::int64_t block : sibling.blocks) pool_.retain(block);
  return sibling;
}

void Scheduler::finish(Sequence& sequence) {
  // The end of a prefix is forgotten before its start.
  for (const std::int64_t block : std::views::reverse(sequence.blocks)) pool_.release(block);
  --places_taken_;
  tokens_reserved_ -= sequence.reserved;
  running_.remove_if([&](const Sequence& next) { return &next == &sequence; });
}

}  // namespace assay
