// `assay generate`, and `assay check`, with real language models: local, and behind llama-server.
#include <gmock/gmock.h>

#include "support/llama_server.h"
#include "support/program.h"

namespace assay::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

class Generate : public Program {
 protected:
  Outcome generate(const std::string& records, const std::string& flags) const {
    folder.write("in.jsonl", records);
    return shell("\"$A\" generate in.jsonl --no-cache " + flags);
  }

  const std::string tiny = "--max-tokens 8 --model " + tiny_decoder("qwen3").string();
  const std::string local = std::string(" --model ") + real_decoder;
  const std::string france = R"({"prompt": "What is the capital of France?"})"
                             "\n";
};

TEST_F(Generate, GivesTheRecordBackWithEachSampleAndFailsOnlyBadOnes) {
  const Outcome outcome =
      generate(R"({"id": 7, "question": "Tea?", "answers": ["hot"]})"
               "\n{oops\n" +
                   json{{"prompt", std::string(400, '~')}}.dump() + "\n" + france,
               tiny + " -n 2 --logprobs");
  const auto lines = outcome.lines();
  EXPECT_EQ(outcome.status, 3);
  ASSERT_EQ(lines.size(), 8);
  EXPECT_EQ(lines[1]["id"], 7);
  EXPECT_EQ(lines[1]["answers"], json({"hot"}));
  EXPECT_EQ(lines[1]["sample"], 1);
  EXPECT_NE(lines[0]["response"], lines[1]["response"]);
  EXPECT_LT(lines[0]["logprobs"].at(0)["logprob"], 0);
  EXPECT_EQ(lines[2]["response"], nullptr);
  EXPECT_THAT(lines[4].value("error", ""),
              AllOf(HasSubstr("in.jsonl:3: the prompt has 4"), HasSubstr("reads 256")));
  EXPECT_TRUE(lines[7]["response"].is_string());
}

TEST_F(Generate, ASampleDependsOnTheSeedAndThePromptAlone) {
  const auto last = [&](const std::string& records, const std::string& flags = "") {
    return generate(records, tiny + flags).lines().back()["response"];
  };
  const json alone = last(france);
  EXPECT_EQ(last(R"({"prompt": "Tea?"})"
                 "\n" +
                     france,
                 " --threads 1"),
            alone);
  EXPECT_EQ(
      last(
          R"({"conversations": [{"from": "human", "value": "What is the capital of France?"}, {"from": "gpt", "value": "Old."}]})"),
      alone);
  EXPECT_NE(last(france, " --seed 1"), alone);
  EXPECT_NE(last(france + france), alone);
}

TEST_F(Generate, ALocalModelExtractsAndVerifies) {
  folder.write(
      "in.jsonl",
      R"({"response": "Marie Curie was born in Warsaw in 1867.", "context": "Marie Curie was born in Warsaw in 1867."})");
  // So small a model is often near a tie, which int8 rounds differently from one CPU to the next.
  const Outcome outcome =
      check(std::string("in.jsonl --format jsonl --precision f32 --reasoning --extractor ") +
            real_decoder + " --verifier " + real_decoder);
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  const json claim = outcome.lines().at(0)["claims"].at(0);
  EXPECT_THAT(claim.value("text", ""), HasSubstr("Warsaw"));
  EXPECT_THAT(claim.value("reasoning", ""), HasSubstr("evidence"));
  EXPECT_THAT(claim["support"].get<double>(), AllOf(testing::Gt(0), testing::Lt(1)));
}

TEST_F(Generate, LlamaServerAgreesWithTheLocalModel) {
  const LlamaServer server;
  const ScopedEnv url("OPENAI_BASE_URL", server.url());
  const ScopedEnv key("OPENAI_API_KEY", LlamaServer::key);
  const std::string greedy = " --temperature 0 --max-tokens 6 --logprobs";
  const Outcome outcome = generate(france, "--model openai:smol" + greedy);
  const json here = generate(france, local + greedy).lines().at(0);
  const json there = outcome.lines().at(0);
  EXPECT_EQ(there["response"], here["response"]);
  EXPECT_EQ(there["finish_reason"], "length");
  EXPECT_NEAR(there["logprobs"].at(5)["logprob"], here["logprobs"].at(5)["logprob"], 0.2);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("1 call"), HasSubstr("6 generated")));

  const auto samples = generate(R"({"prompt": "Write a poem."})",
                                "--model openai:smol -n 3 --temperature 2 --max-tokens 12")
                           .lines();
  EXPECT_NE(samples.at(0)["response"], samples.at(2)["response"]);
  // Left to itself this model answers in a sentence, so the server must hold it to the labels.
  EXPECT_EQ(generate(france, "--model openai:smol --choice Rome --choice Paris")
                .lines()
                .at(0)["response"],
            "Paris");
  EXPECT_THAT(generate(json{{"prompt", std::string(3000, '7')}}.dump(), "--model openai:smol").out,
              HasSubstr("too long"));

  folder.write("claim.jsonl", R"({"claim": "Tea is hot.", "evidence": "Tea is a hot drink."})");
  const auto support = [&](const std::string& model) {
    return check("claim.jsonl --no-cache --format jsonl --verifier " + model)
        .lines()
        .at(0)["support"]
        .get<double>();
  };
  EXPECT_NEAR(support("openai:smol"), support(real_decoder), 0.1);

  const ScopedEnv wrong_key("OPENAI_API_KEY", "another-key");
  const Outcome refused = generate(france + france, "--model openai:smol");
  EXPECT_EQ(refused.status, 2);
  EXPECT_EQ(refused.out, "");
  EXPECT_THAT(refused.err, HasSubstr("set OPENAI_API_KEY"));
}

}  // namespace
}  // namespace assay::test
