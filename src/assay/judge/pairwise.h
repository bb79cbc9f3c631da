#pragma once

#include <array>

#include "assay/model/generator/prompts.h"

namespace assay {

struct Comparison {
  // For the candidate, shown first and then second: 1 for a win, 0.5 for a tie, 0 for a loss.
  std::array<double, 2> outcomes = {0.5, 0.5};
  // Likewise, for the answer with more probability over both orders. It still tells them apart
  // where a small judge always says "tie" or "first".
  double leaning = 0.5;

  double score() const { return (outcomes[0] + outcomes[1]) / 2; }
  bool wins_both() const { return score() == 1; }
  bool orders_disagree() const { return outcomes[0] != outcomes[1]; }
};

// Which answer serves the question better. Models favour a position, so both orders are asked.
// Equal answers tie without a call. Throws TooLong if the two do not fit the model's window.
Task<Comparison> compare_answers(PromptedModel model, std::string question, std::string candidate,
                                 std::string reference);

}  // namespace assay
