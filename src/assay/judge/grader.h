// Short answers, graded as SimpleQA grades them.
#pragma once

#include "assay/model/generator/prompts.h"

namespace assay {

enum class Grade { correct, incorrect, not_attempted };

struct Attempted {
  std::string question;
  std::vector<std::string> answers;  // any one is right
  std::string response;
};

// Without a model. It reads through case, accents, small misspellings, initials, acronyms, and the
// ways to write a number or a date. An answer that is denied, or is one of several guesses, is
// incorrect. Throws an Error if there is no right answer to compare with.
Grade grade_by_rules(const Attempted& item);

// A blank response needs no call.
Task<Grade> grade_by_model(PromptedModel model, Attempted item);

}  // namespace assay
