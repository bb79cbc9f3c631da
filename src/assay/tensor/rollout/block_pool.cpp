#include "assay/tensor/rollout/block_pool.h"

#include <utility>

namespace assay {

std::int64_t BlockPool::allocate() {
  std::int64_t block = size();
  if (!free_.empty()) {
    block = free_.back();
    free_.pop_back();
  } else if (idle_.size() > most_idle_) {
    block = idle_.front();
    idle_.pop_front();
    if (const auto entry = std::exchange(blocks_[block].entry, std::nullopt)) index_.erase(*entry);
  } else {
    blocks_.emplace_back();
  }
  blocks_[block].users = 1;
  return block;
}

void BlockPool::retain(std::int64_t block) {
  if (blocks_[block].users++ == 0) idle_.erase(blocks_[block].place_in_idle);
}

void BlockPool::release(std::int64_t block) {
  if (--blocks_[block].users > 0) return;
  if (blocks_[block].entry) {
    blocks_[block].place_in_idle = idle_.insert(idle_.end(), block);
  } else {
    free_.push_back(block);
  }
}

std::optional<BlockPool::Known> BlockPool::find(const Content& content) const {
  const auto entry = index_.find(content);
  return entry == index_.end() ? std::nullopt : std::optional(entry->second);
}

BlockPool::Prefix BlockPool::publish(std::int64_t block, const Content& content) {
  const auto [entry, is_new] = index_.try_emplace(content, Known{block, ++last_prefix_});
  if (is_new) blocks_[block].entry = entry;
  return entry->second.prefix;
}

}  // namespace assay
