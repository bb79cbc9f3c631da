// What assay knows of checker models: models/checkers.json, and the user's own files like it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "assay/check/calibration.h"
#include "assay/tensor/nn/config.h"

namespace assay {

struct CheckerEntry {
  std::string name;
  std::string licence;
  double parameters = 0;
  std::vector<std::string> languages;  // empty if they are not known
  std::string base;                    // the model whose config and tokenizer it uses
  std::string input;                   // empty for the tokenizer's pair
  std::vector<std::int64_t> answer_tokens;
  std::vector<std::string> labels;  // empty for those of its config
  std::optional<Calibration> calibration;
  std::vector<std::string> members;  // of a panel, which has no model of its own
  double rereads_from = 0;  // the least support at which an open claim gets more evidence to read
};

// A model that assay has trained keeps the entry's `input` in its config, under this key.
inline constexpr const char* input_key = "assay_input";
std::string input_of(const Config& config, const CheckerEntry& entry);

// True if both name one model: by its id, at any revision, or by a folder that is named after it.
bool is_same_model(const std::string& one, const std::string& other);

// Of the weights, if they are all on this machine.
std::optional<std::uintmax_t> cached_bytes(const CheckerEntry& entry);

class Catalogue {
 public:
  // An entry of a later file takes the place of one with its name.
  explicit Catalogue(std::span<const std::string> files);
  Catalogue() : Catalogue(std::span<const std::string>()) {}

  const std::vector<CheckerEntry>& entries() const { return entries_; }
  // With only its name if it is not listed.
  CheckerEntry entry_of(const std::string& model) const;

 private:
  void add(const Json& json, const std::string& place);

  std::vector<CheckerEntry> entries_;
};

}  // namespace assay
