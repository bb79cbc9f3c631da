// What every step of `assay data` takes and gives: rows in memory, and an account of those dropped.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "assay/io/input/record_fields.h"

namespace assay {

using Rows = std::vector<Row>;

// Each is an object with an "id". A document gives a "text", or as queries a "prompt" for each
// line. Throws an Error for a row that cannot be read, and if there is none.
Rows read_rows(std::span<const std::string> files, RecordKind kind = RecordKind::lesson);

// "a.b" reaches into an object. Null if the field is missing or null.
const Json* value_at(const Json& fields, std::string_view path);
// Of a list or a chat, the texts on lines of their own.
std::string flat_text(const Json* value);
// Throws an Error with the row's place if the field is missing.
const Json& required_value(const Row& row, std::string_view path);
double required_number(const Row& row, std::string_view path);

// The row's prompt and evidence, as other commands read them.
Record query_of(const Row& row);

Json chat_of(std::span<const Message> turns);

// One of 0 to `count` - 1, for each `draw`.
std::size_t random_index(std::uint64_t seed, std::uint64_t draw, std::size_t count);

// std::shuffle differs between libraries, and a run may resume on a later build.
template <typename Item>
void shuffle(std::vector<Item>& items, std::uint64_t seed) {
  for (std::size_t left = items.size(); left > 1; --left)
    std::swap(items[left - 1], items[random_index(seed, left, left)]);
}

class Drops {
 public:
  // `reason` is the same for all of its kind, and `detail` says more of this row.
  void add(const Row& row, const std::string& reason, const std::string& detail = "");

  // Drops the rows for which `reason_of` gives one.
  template <typename ReasonOf>
  void sift(Rows& rows, ReasonOf reason_of) {
    std::erase_if(rows, [&](const Row& row) {
      const std::string reason = reason_of(row);
      if (!reason.empty()) add(row, reason);
      return !reason.empty();
    });
  }

  // Each reason with its count, in the order in which they first came.
  const std::vector<std::pair<std::string, std::size_t>>& counts() const { return counts_; }
  // A JSON line for each row.
  const std::string& lines() const { return lines_; }
  const std::string& last_reason() const { return last_reason_; }

 private:
  std::vector<std::pair<std::string, std::size_t>> counts_;
  std::string lines_;
  std::string last_reason_;
};

}  // namespace assay
