#include "assay/cli/inputs.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "assay/base/error.h"

namespace assay {
namespace {

// A group ends at the first of these. Groups start at one record and double, so that the first
// verdict does not wait for a full batch.
constexpr std::size_t group_records = 64;
constexpr std::size_t group_queries = 256;
constexpr std::size_t group_text_bytes = 8'000;
constexpr std::size_t group_evidence_bytes = 8'000'000;

}  // namespace

Inputs::Inputs(const std::vector<std::string>& paths, RecordKind kind, FieldMap fields)
    : kind_(kind), fields_(std::move(fields)) {
  if (std::ranges::count(paths, "-") > 1)
    throw Error("standard input can be read only once; give - once");
  for (const std::string& path : paths) {
    File file{path, -1, std::make_unique<RecordReader>(path, kind_, fields_)};
    if (path != "-" && std::filesystem::is_regular_file(path)) {
      file.bytes = static_cast<double>(std::filesystem::file_size(path));
      file.reader.reset();
      total_bytes_ += file.bytes;
    } else {
      sizes_known_ = false;
    }
    files_.push_back(std::move(file));
  }
}

bool Inputs::read_one() {
  for (; !files_.empty(); files_.pop_front()) {
    File& file = files_.front();
    if (!file.reader) file.reader = std::make_unique<RecordReader>(file.path, kind_, fields_);
    if (auto record = file.reader->next()) {
      const double bytes = finished_bytes_ + file.bytes * file.reader->fraction_read();
      waiting_.push_back(
          {std::move(*record), sizes_known_ ? bytes / std::max(total_bytes_, 1.0) : -1});
      return true;
    }
    finished_bytes_ += file.bytes;
  }
  return false;
}

bool Inputs::would_block() {
  return waiting_.empty() && !files_.empty() && files_.front().reader &&
         files_.front().reader->would_block();
}

bool Inputs::lack_evidence() {
  bool any_readable = false;
  while (read_one()) {
    const Record& record = waiting_.back().record;
    if (record.context) return false;
    any_readable = any_readable || !record.error;
  }
  return any_readable;
}

std::vector<Record> Inputs::next_group() {
  std::vector<Record> group;
  std::size_t text_bytes = 0;
  std::size_t evidence_bytes = 0;
  while (group.size() < most_records_ && text_bytes < group_text_bytes &&
         evidence_bytes < group_evidence_bytes) {
    if (!group.empty() && would_block()) break;
    if (waiting_.empty() && !read_one()) break;
    const Record& record = group.emplace_back(std::move(waiting_.front().record));
    fraction_taken_ = waiting_.front().fraction;
    waiting_.pop_front();
    text_bytes += record.text.size();
    if (!record.context) continue;
    for (const Document& document : *record.context) evidence_bytes += document.text.size();
  }
  most_records_ =
      std::min(2 * most_records_, kind_ == RecordKind::query ? group_queries : group_records);
  return group;
}

}  // namespace assay
