#include "assay/check/claims/rules.h"

#include <gmock/gmock.h>

namespace assay {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Extraction extract(const Response& response) { return RulesExtractor::extract(response); }

std::vector<std::string> claims(std::string_view text, std::string_view prompt = "",
                                std::string_view history = "") {
  std::vector<std::string> texts;
  for (const Claim& claim : extract({text, prompt, history}).claims) texts.push_back(claim.text);
  return texts;
}

std::string last_claim(std::string_view text, std::string_view prompt = "",
                       std::string_view history = "") {
  const auto texts = claims(text, prompt, history);
  return texts.empty() ? "" : texts.back();
}

TEST(Rules, TalkIsNoClaim) {
  for (const char* text : {"",
                           "Hello!",
                           "Hi Sam,",
                           "Great question! 😊",
                           "Thanks for asking.",
                           "I hope this helps!",
                           "I can confidently answer the question.",
                           "The correct answer is:",
                           "Let me know if you need more.",
                           "Would you like to know more?",
                           "What is it, really?!",
                           "Sure, here is a summary in 50 words:",
                           "In my opinion, jazz beats rock.",
                           "I think it is the best film ever.",
                           "I love this song.",
                           "That's amazing!",
                           "Passage 2 provides information on other matters.",
                           "```\nx = 1. Then stop.\n```",
                           "Sources:\n- Smith, A History of Tea\n- https://example.org",
                           "你好！",
                           "希望这对你有帮助。"}) {
    EXPECT_THAT(claims(text), IsEmpty()) << text;
    EXPECT_FALSE(extract({text}).abstained) << text;
  }
}

TEST(Rules, ARefusalAbstains) {
  for (const char* text :
       {"I don't know.", "I’m sorry, but I can’t help with that.",
        "I'm not sure. Please check the official site.",
        "As an AI language model, I do not have access to real-time information.",
        "Unable to answer based on given passages.", "None of the passages say when it opened.",
        "The provided context does not contain information about her age.",
        "Her age is not mentioned in the documents.",
        "Based on the passages, I cannot determine the answer.",
        "Unfortunately, there is no information about that in the provided text.",
        "抱歉，我不知道。", "申し訳ありませんが、わかりません。"}) {
    EXPECT_TRUE(extract({text}).abstained) << text;
  }
}

TEST(Rules, AssertionsAfterARefusalAreChecked) {
  for (const char* text :
       {"I can't answer that. However, the tower is 300 m tall.",
        "I'm not sure, but the tower is 300 m tall.",
        "While the passages do not give a date, the tower is 300 m tall.",
        "I don't know; the tower is 300 m tall.",
        "I can't say, but I think the tower is 300 m tall.",
        "The tower is 300 m tall, but the passages do not say when it opened."}) {
    EXPECT_THAT(claims(text), ElementsAre("The tower is 300 m tall.")) << text;
    EXPECT_FALSE(extract({text}).abstained) << text;
  }
}

TEST(Rules, FramesAndCitationsAreDropped) {
  for (const char* text :
       {"According to the passage, tea is hot.", "Passage 2 states that tea is hot.",
        "Yes, tea is hot [1][2].",
        "Sure! Based on the provided context, **tea** is hot (Passage 3).",
        "Did you know that tea is hot?", "It is important to note that tea is hot.",
        "Here is the answer: tea is hot.", "Tea is hot, according to the sources."}) {
    EXPECT_THAT(claims(text), ElementsAre("Tea is hot.")) << text;
  }
}

TEST(Rules, WhatOpensAnAnswerIsDropped) {
  for (const char* opening : {"Alternatively,", "The answer to the question is:",
                              R"(The answer to your question "Is it hot?" is:)"})
    EXPECT_EQ(last_claim(std::string(opening) + " tea is hot."), "Tea is hot.") << opening;
}

TEST(Rules, TheFormOfTheSourceIsNoSubject) {
  for (const char* prompt : {"Describe the shop from the JSON data.", "Answer in APA style."})
    EXPECT_EQ(last_claim("They open at nine.", prompt), "They open at nine.") << prompt;
}

TEST(Rules, WhatOnlyLooksLikeTalkIsAClaim) {
  for (const char* text :
       {"Thanks to the dam, the town has power.", "Hello Kitty was created in 1974.",
        "The source of the Nile does not lie in Egypt.", "The drug does not contain lactose.",
        "According to the police, two men fled.", "No one was hurt.", "Preheat the oven to 200 C.",
        "Penguins cannot fly.", "He asked, \"Why?\"", "Text with </s> and [SEP] stays whole."}) {
    EXPECT_THAT(claims(text), ElementsAre(text));
  }
}

TEST(Rules, AListItemCarriesItsLeadIn) {
  EXPECT_THAT(claims("Side effects of the drug include:\n- nausea\n- rash"),
              ElementsAre("Side effects of the drug include: nausea",
                          "Side effects of the drug include: rash"));
  EXPECT_THAT(claims("To brew tea, follow these steps:\n1. Boil water.\n2. Wait."),
              ElementsAre("To brew tea: Boil water.", "To brew tea: Wait."));
  EXPECT_THAT(claims("Here are some facts:\n- Tea is hot."), ElementsAre("Tea is hot."));
  EXPECT_THAT(claims("## Moons of Mars\n- Phobos"), ElementsAre("Moons of Mars: Phobos"));
  EXPECT_THAT(claims("| City | People |\n|---|---|\n| Oslo | 700,000 |"),
              ElementsAre("City: Oslo; People: 700,000"));
}

TEST(Rules, AHeadingIsAClaimOnlyIfItStatesOne) {
  EXPECT_THAT(claims("# Early life\nTea is hot."), ElementsAre("Tea is hot."));
  EXPECT_THAT(claims("# The mill closed in 1950\nTea is hot."),
              ElementsAre("The mill closed in 1950", "Tea is hot."));
}

TEST(Rules, APronounGetsItsSubject) {
  EXPECT_EQ(last_claim("Marie Curie was born in Warsaw. She died in 1944."),
            "Marie Curie died in 1944.");
  EXPECT_EQ(last_claim("Ana Ruiz grew up in Lima. Lima was small. In 1990, her firm grew."),
            "In 1990, Ana Ruiz's firm grew.");
  EXPECT_EQ(last_claim("Ana Ruiz sang. She met Tom Berg. He played."), "Tom Berg played.");
  EXPECT_EQ(last_claim("The Eiffel Tower is in Paris. It's 330 m tall."),
            "The Eiffel Tower is 330 m tall.");
  EXPECT_EQ(last_claim("The cafe is small. The mood is calm. They also have wifi."),
            "The cafe also has wifi.");
  EXPECT_EQ(last_claim("She died in 1934.", "Who was Marie Curie?"), "Marie Curie died in 1934.");
  EXPECT_EQ(last_claim("It opened in 1889.", "When did the Eiffel Tower open?"),
            "The Eiffel Tower opened in 1889.");
  EXPECT_EQ(last_claim("She died in 1934.", "And then?", "Marie Curie won a prize."),
            "Marie Curie died in 1934.");
  EXPECT_EQ(last_claim("居里夫人是物理学家。她出生于华沙。"), "居里夫人出生于华沙。");
}

TEST(Rules, APronounWithoutAReferentStays) {
  EXPECT_EQ(last_claim("The pass is high. It is hard to breathe there."),
            "It is hard to breathe there.");
  EXPECT_EQ(last_claim("Marie Curie discovered radium. It glows."), "It glows.");
  EXPECT_EQ(last_claim("The bridge is old. He crossed it."), "He crossed it.");
}

TEST(Rules, ABareAnswerGetsItsQuestion) {
  EXPECT_EQ(last_claim("1947.", "When did India gain independence?"),
            "When did India gain independence? 1947.");
  EXPECT_EQ(last_claim("**1889**", "when was the tower built"), "When was the tower built? 1889");
  EXPECT_EQ(last_claim("The answer is Canberra.", "What is the capital of Australia?"),
            "What is the capital of Australia? Canberra.");
  EXPECT_EQ(last_claim("Jane Austen", "Be brief. Who wrote Emma?"), "Who wrote Emma? Jane Austen");
  EXPECT_EQ(last_claim("No.", "Is Oslo in Sweden?"), "Oslo is not in Sweden.");
  EXPECT_EQ(last_claim("Yes, it is.", "Is the tea hot?"), "The tea is hot.");
  EXPECT_EQ(last_claim("No, we only ship by sea.", "Do you ship by air?"), "We only ship by sea.");
  EXPECT_EQ(last_claim("She Wolf", "Which song won?"), "Which song won? She Wolf");
  EXPECT_EQ(last_claim("Two.", "How many moons has Mars?"), "How many moons has Mars? Two.");
  EXPECT_EQ(last_claim("1934.", "When did she die?", "Marie Curie won a prize."),
            "When did Marie Curie die? 1934.");
  EXPECT_EQ(last_claim("北京。", "中国的首都是哪里？"), "中国的首都是哪里？ 北京。");
}

TEST(Rules, AClaimKeepsItsSpanAndSentence) {
  const std::string text = "Hi! Ana Ruiz sang:\n\n1. a **folk** song\n2. a hymn\n\nShe left.";
  const Extraction extraction = extract({text});
  ASSERT_EQ(extraction.claims.size(), 3);
  EXPECT_EQ(extraction.claims[0].span.of(text), "a **folk** song");
  EXPECT_EQ(extraction.claims[2].span.of(text), "She left.");
  EXPECT_EQ(extraction.sentences.at(extraction.claims[2].sentence), extraction.claims[2].span);
}

}  // namespace
}  // namespace assay
