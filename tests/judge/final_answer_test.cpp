#include "assay/judge/final_answer.h"

#include <gmock/gmock.h>

#include "assay/judge/traces.h"

namespace assay::test {
namespace {

using testing::ElementsAre;

TEST(FinalNumber, IsTheOneThatTheResponseEndsOn) {
  const std::vector<std::pair<const char*, double>> cases = {
      {"She sells 16 - 3 - 4 = 9 eggs, so she makes $18 a day.", 18},
      {"9 * 2 = 18\n#### 18", 18},
      {"#### Step 1\nTake 4.\n#### Step 2\nThat gives 12.", 12},
      {"The answer is 1,200 dollars for 3 days.", 1200},
      {"**Answer:** -5\n\nI checked it 2 times.", -5},
      {"The answer is 9 * 2 = 18.", 18},
      {"The answer is 7. No: the answer is 8.", 8},
      {"The answer is 12. The answer isn't 15.", 12},
      {R"(So $\boxed{1{,}000}$ in 3 ways.)", 1000},
      {R"(\boxed{\frac{3}{4}})", 0.75},
      {R"(\boxed{033})", 33},
      {"It takes 3 bolts, which is one more.", 3},
      {"It takes three bolts.", 3},
      {"答案是42。", 42}};
  for (const auto& [response, value] : cases) EXPECT_EQ(final_number(response), value) << response;
  EXPECT_EQ(grade_number({"", {"18"}, "It is 18.00"}), Grade::correct);
  EXPECT_EQ(grade_number({"", {"18"}, "18 less 2 is 16."}), Grade::incorrect);
  EXPECT_EQ(grade_number({"", {"18"}, "I don't know."}), Grade::not_attempted);
  EXPECT_THROW(grade_number({"", {"Paris"}, "18"}), Error);
}

TEST(Pick, IsOneChoiceByItsLetterOrItsText) {
  const std::vector<std::string> choices = {"Rome", "Paris", "Oslo", "New Paris"};
  for (const char* response :
       {"B", "(B)", "b)", "B. Paris", "**B**", "It is not A.\nAnswer: B", "The answer is (B).",
        R"(\boxed{\text{B}})", "Paris", "A city on the Seine: Paris.",
        "A) Rome is wrong.\nB) Paris fits.\nThe answer is B",
        "B is right, as it lies on the Seine.", "Answer: B\nEvery other option is wrong."})
    EXPECT_EQ(pick_in(response, choices).index, 1) << response;
  EXPECT_EQ(pick_in("It is New Paris.", choices).index, 3);
  for (const char* response :
       {"Answer: B or C", "Rome or Paris", "A guess would not help.", "E", "", "A) Rome\nB) Paris"})
    EXPECT_EQ(pick_in(response, choices).index, std::nullopt) << response;
}

TEST(Choices, AreReadFromAPrompt) {
  EXPECT_THAT(choices_in("Which?\nA) Rome\nB) Paris\n\nAnswer with a letter."),
              ElementsAre("Rome", "Paris"));
  EXPECT_THAT(choices_in("Which? (A) 1 (B) 2 (C) 3"), ElementsAre("1", "2", "3"));
  EXPECT_THAT(choices_in("Who was John A. Macdonald?"), ElementsAre());
}

TEST(Traces, AreSplitAndTagged) {
  const Trace trace =
      split_trace("<think>I recall 1934. Wait, let me check.</think>\n<answer>1934</answer>");
  EXPECT_EQ(trace.answer, "1934");
  EXPECT_THAT(steps_by_rules(trace.thinking), ElementsAre("recall", "self_check", "correction"));
  EXPECT_EQ(split_trace("Opened earlier.\n</think> Yes.").thinking, "Opened earlier.");
  EXPECT_EQ(split_trace("<think>Never closed").answer, "");
  EXPECT_EQ(split_trace(" Plain.").answer, " Plain.");
  EXPECT_EQ(count_words("It's 3.5 km — 北京"), 5);
}

}  // namespace
}  // namespace assay::test
