// Rows as TRL, ShareGPT, Alpaca and verl lay them out. Each function throws an Error with the cause
// and the remedy.
#pragma once

#include "assay/io/input/record.h"
#include "assay/model/generator/transcript.h"
#include "assay/train/options.h"

namespace assay {

inline constexpr auto lesson_roles = std::to_array<std::string_view>(
    {"prompt", "completion", "messages", "text", "chosen", "rejected", "label", "sentences"});

struct Lesson {
  Transcript transcript;
  bool is_desirable = true;
  std::vector<bool> sentence_labels;
  bool is_plain_text = false;
};

// For SFT: a prompt and its completion, a chat, or plain text.
Lesson lesson_in(const Record& record, const DataOptions& options);
// The chosen and the rejected.
std::vector<Lesson> pair_in(const Record& record, const DataOptions& options);
// For KTO: one with its label, or a pair.
std::vector<Lesson> labelled_in(const Record& record, const DataOptions& options);

struct PosedPrompt {
  Conversation prompt;
  Json fields;  // for the reward, but for the response
};

// For GRPO.
PosedPrompt question_in(const Record& record, const DataOptions& options);

}  // namespace assay
