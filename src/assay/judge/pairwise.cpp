#include "assay/judge/pairwise.h"

#include "assay/async/together.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

double share_for_first(const Choice& choice) {
  const double decided = choice.probabilities.at(0) + choice.probabilities.at(1);
  return decided > 0 ? choice.probabilities[0] / decided : 0.5;
}

double leaning_of(const Choice& as_first, const Choice& as_second) {
  const double lead = share_for_first(as_first) - share_for_first(as_second);
  if (lead == 0) return 0.5;
  return lead > 0 ? 1 : 0;
}

}  // namespace

Task<Comparison> compare_answers(PromptedModel model, std::string question, std::string candidate,
                                 std::string reference) {
  if (scan::trim(candidate) == scan::trim(reference)) co_return Comparison();
  const auto ask = [&](const std::string& first, const std::string& second) {
    return model.choose("compare", {{"question", question}, {"first", first}, {"second", second}},
                        {"first", "second", "tie"});
  };
  std::vector<Task<Choice>> orders;
  orders.push_back(ask(candidate, reference));
  orders.push_back(ask(reference, candidate));
  const std::vector<Choice> choices = co_await all_of(std::move(orders));
  static constexpr std::array for_first = {1.0, 0.0, 0.5};
  co_return Comparison{
      {for_first.at(choices[0].likeliest()), 1 - for_first.at(choices[1].likeliest())},
      leaning_of(choices[0], choices[1])};
}

}  // namespace assay
