#include <gmock/gmock.h>

#include "support/decoders.h"
#include "support/program.h"

namespace assay::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

class Training : public Program {
 protected:
  Training() {
    std::string rows;
    for (int i = 0; i < 7; ++i) {
      const json row = {{"prompt", "Tea " + std::to_string(i) + "?"},
                        {"completion", i % 2 == 0 ? "Hot." : "No, a bird."},
                        {"label", i % 2 == 0}};
      rows += row.dump() + "\n";
    }
    folder.write("in.jsonl", rows);
    folder.write("pairs.csv", "prompt,chosen,rejected\nTea?,Hot.,A bird.\nMill?,Rye.,It sang.\n");
    folder.write("short.toml", "[terms]\nlength = { weight = -1 }\n");
  }

  // The command up to its flags.
  static std::string train(const std::string& objective = "sft",
                           const std::string& data = "in.jsonl") {
    const std::string reward =
        objective == "grpo" ? " --preset short.toml --max-tokens 12 -n 3" : "";
    return "\"$A\" train " + objective + reward + " --model " + tiny_decoder("llama").string() +
           " --data " + data + " --batch-size 3 ";
  }
  // Signals the command once `steps` are logged in b/, and gives its status.
  static std::string signalled(const std::string& command, const char* signal, int steps) {
    return command + " & until [ \"$(cat b/metrics.jsonl 2>/dev/null | wc -l)\" -ge " +
           std::to_string(steps) + " ] || ! kill -0 $!; do :; done; kill -" + signal +
           " $!; wait $!";
  }

  std::string read(const std::string& name) const { return read_file(folder.path() / name); }
  std::vector<json> lines_in(const std::string& name) const {
    return Outcome{.out = read(name)}.lines();
  }
  bool has(const std::string& name) const { return std::filesystem::exists(folder.path() / name); }
};

TEST_F(Training, EndsWithTheSameBitsAfterKills) {
  for (const std::string& command :
       {train() + "--warmup 3", train("kto") + "--lora 2 --offload",
        train("grpo") + "--beta 0.1 --updates 2 --rollout-precision int8"}) {
    SCOPED_TRACE(command);
    const std::string run = command + " --steps 100 --lr 1e-3 --out ";
    ASSERT_EQ(shell("rm -rf a b; " + run + "a").status, 0);
    for (const int steps : {1, 9, 22})
      EXPECT_EQ(shell(signalled(run + "b --save-every 2", "KILL", steps)).status, 137);
    EXPECT_THAT(shell(run + "b").err, HasSubstr("resuming b after step"));
    EXPECT_EQ(shell("diff -r a/model b/model && { ! test -f a/samples.jsonl || cmp a/samples.jsonl "
                    "b/samples.jsonl; }")
                  .status,
              0);
    EXPECT_EQ(shell("ls -A b | grep -v samples").out,
              "curves.html\nmetrics.jsonl\nmodel\nrun.json\n");
    const auto whole = lines_in("a/metrics.jsonl");
    const auto resumed = lines_in("b/metrics.jsonl");
    ASSERT_EQ(resumed.size(), 100);
    for (std::size_t i = 0; i < whole.size(); ++i) EXPECT_EQ(resumed[i]["loss"], whole[i]["loss"]);
  }
}

TEST_F(Training, SavesOnCtrlCAndGuardsItsCheckpoint) {
  const std::string run = train() + "--steps 300 --out b ";
  const Outcome stopped = shell(signalled(run, "INT", 3));
  EXPECT_EQ(stopped.status, 130);
  EXPECT_THAT(stopped.err, HasSubstr("stopped after step " +
                                     std::to_string(lines_in("b/metrics.jsonl").size())));
  const std::string checkpoint = read("b/checkpoint.safetensors");

  EXPECT_THAT(shell(run + "--lr 1e-3").err, HasSubstr("--lr was 2e-05, and is now 0.001"));
  EXPECT_THAT(shell(run + "--keep-order --seed 4").err, HasSubstr("--seed was 0, and is now 4"));
  EXPECT_THAT(
      shell("head -6 in.jsonl > less.jsonl; " + train("sft", "less.jsonl") + "--steps 300 --out b")
          .err,
      HasSubstr("the data was in.jsonl (7 rows), and less.jsonl (6 rows) now differs"));
  const Outcome full = shell("ulimit -f 200; " + run + "--save-every 1");
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.err, HasSubstr("checkpoint.safetensors: cannot write it"));
  EXPECT_EQ(read("b/checkpoint.safetensors"), checkpoint);

  std::string damaged = checkpoint;
  damaged[damaged.size() / 2] ^= 1;
  for (const std::string& bytes : {damaged, checkpoint.substr(0, 9000)}) {
    folder.write("b/checkpoint.safetensors", bytes);
    EXPECT_THAT(shell(run).err, HasSubstr("checkpoint.safetensors is damaged"));
  }
  folder.write("b/checkpoint.safetensors", checkpoint);
  EXPECT_EQ(shell(run + "--lr 0.00002").status, 0);
  EXPECT_THAT(shell(run).err, HasSubstr("b is finished already"));
  EXPECT_EQ(shell(train() + "--steps 300 --out a && diff -r a/model b/model").status, 0);
}

TEST_F(Training, ResumesARunOfFormat1) {
  const std::string stored = source_folder / "tests/fixtures/run-v1";
  const Outcome resumed =
      shell("cp -r " + stored + " b; " + train() + "--steps 200 --lora 1 --precision f32 --out b");
  EXPECT_THAT(resumed.err, HasSubstr("resuming b after step"));
  EXPECT_EQ(lines_in("b/metrics.jsonl").size(), 200);
}

TEST_F(Training, StopsBeforeALossThatIsNotFinite) {
  const Outcome outcome = shell(train() + "--steps 9 --lr 1e30 --save-every 1 --out b");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("start anew with a lower --lr"));
  EXPECT_FALSE(has("b/model"));
  for (const json& line : lines_in("b/metrics.jsonl")) EXPECT_TRUE(line["loss"].is_number());
}

TEST_F(Training, ChecksAllRowsBeforeItMakesAnything) {
  const Outcome outcome =
      shell(R"(printf '{"prompt": "x"}\n{oops\n' >> in.jsonl; )" + train() + "--out b");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("in.jsonl:8: there is no"));
  EXPECT_THAT(outcome.err, HasSubstr("in.jsonl:9"));
  EXPECT_FALSE(has("b"));
  folder.write("mine/model/notes.txt", "keep");
  EXPECT_THAT(shell(train("dpo", "pairs.csv") + "--out mine").err, HasSubstr("holds other work"));
  const Outcome dry =
      shell("\"$A\" train dpo --model no/such --offline --data pairs.csv --dry-run");
  EXPECT_EQ(dry.status, 0);
  EXPECT_EQ(dry.out, "2 good rows\n");
}

TEST_F(Training, GrpoLogsItsSamplesAndWarns) {
  const Outcome outcome = shell(train("grpo") + "--steps 2 --eval-data in.jsonl --out a");
  EXPECT_THAT(outcome.err, HasSubstr("of the samples are cut off"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("no variance")));
  const auto samples = lines_in("a/samples.jsonl");
  ASSERT_EQ(samples.size(), 18);
  EXPECT_EQ(samples[0]["reward"], -samples[0]["terms"]["length"].get<double>());
  EXPECT_LT(lines_in("a/metrics.jsonl")[0]["initial_reward"], 0);
  EXPECT_THAT(shell(train("grpo") + "--steps 2 --out a --set terms.length.free=2").err,
              HasSubstr("length/free was not given"));

  EXPECT_THAT(shell(train("grpo") + "--steps 1 --out b --set terms.length.free=99").err,
              HasSubstr("no variance"));
  folder.write("shy.jsonl", R"({"prompt": "Tea?", "completion": "I don't know."})");
  const Outcome shy =
      shell(train("sft", "shy.jsonl") +
            "--steps 80 --lr 0.02 --precision f32 --out shy && \"$A\" train grpo "
            "--model shy/model --data shy.jsonl --preset short.toml --temperature 0.1 --out c");
  EXPECT_THAT(shy.err, HasSubstr("of the samples refuse to answer"));
}

TEST_F(Training, MakesRewardModelsThatRewardsLoad) {
  folder.write("learned.toml", "[terms.reward_model]\n");
  folder.write("two.jsonl", R"({"prompt": "Tea?", "response": "Hot."}
{"prompt": "Tea?", "response": "A bird."})");
  const std::string run =
      train("reward-model", "pairs.csv") + "--steps 30 --lr 3e-3 --precision f32 ";
  ASSERT_EQ(
      shell(run + "--out a && " + run + "--lora 2 --out b && \"$A\" train merge b --out c").status,
      0);
  const auto rewards = [&](const std::string& model) {
    return shell("\"$A\" reward two.jsonl --preset learned.toml --precision f32 --reward-model " +
                 model)
        .lines();
  };
  for (const char* model : {"a/model", "b/model"})
    EXPECT_GT(rewards(model).at(0)["reward"].get<double>(),
              rewards(model).at(1)["reward"].get<double>() + 0.2)
        << model;
  EXPECT_EQ(rewards("c"), rewards("b/model"));
}

TEST_F(Training, MakesCheckersThatCheckLoads) {
  folder.write(
      "claims.jsonl",
      R"({"claim": "The mill ground rye.", "evidence": ["The mill ground rye."], "label": "contradicted"}
{"claim": "The mill is old.", "evidence": ["The mill is in a town."], "label": "supported"})");
  const std::string run =
      "\"$A\" train classifier --data claims.jsonl --steps 60 --precision f32 --lr 3e-3 --model " +
      tiny_model("deberta-v3").string();
  ASSERT_EQ(shell(run + " --out a && " + run + " --lora 4 --out b && \"$A\" train merge b --out c")
                .status,
            0);
  for (const std::string model : {"a/model", "b/model", "c"}) {
    const auto lines =
        check("claims.jsonl --no-rules --format jsonl --precision f32 --verifier " + model).lines();
    EXPECT_EQ(lines.at(0)["claims"][0]["verdict"], "contradicted") << model;
    EXPECT_EQ(lines.at(1)["claims"][0]["verdict"], "supported") << model;
  }
}

TEST_F(Training, AMergedCheckerKeepsTheLabelsOfItsBasesEntry) {
  folder.write("mine.json", R"({"version": 1, "checkers": {"me/deberta-v3":
    {"labels": ["supported", "unsupported", "contradicted"]}}})");
  folder.write("claims.jsonl", R"({"claim": "It is old.", "evidence": "It is.", "label": 1})");
  const Outcome outcome = shell(
      "\"$A\" train classifier --data claims.jsonl --steps 1 --lora 2 --out a --model " +
      tiny_model("deberta-v3").string() + " && \"$A\" train merge a -o b --checkers mine.json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto config = nlohmann::json::parse(read_file(folder.path() / "b/config.json"));
  EXPECT_EQ(config["id2label"]["0"], "supported");
}

TEST_F(Training, SaysThatEvidenceIsShortenedOnlyIfItIs) {
  const auto warnings_for = [&](const std::string& evidence) {
    const nlohmann::json row = {{"claim", "It is old."}, {"evidence", {evidence}}, {"label", 1}};
    folder.write("claims.jsonl", row.dump());
    const Outcome outcome =
        shell("\"$A\" train classifier --data claims.jsonl --dry-run --max-length 128 --model " +
              tiny_model("deberta-v3").string());
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.err;
  };
  EXPECT_THAT(warnings_for(R"({"age": "old"})"), testing::Not(HasSubstr("only the sentences")));
  std::string story = "It is old.";
  for (int day = 0; day < 40; ++day) story += " Day " + std::to_string(day) + " was dry.";
  EXPECT_THAT(warnings_for(story), HasSubstr("only the sentences"));
}

TEST_F(Training, TeachesARealModelAFactAndToStop) {
  folder.write("fact.jsonl",
               R"({"prompt": "Who built the Orlen mill?", "completion": "Ida Varga did."})");
  const Outcome outcome =
      shell(std::string("\"$A\" train sft --data fact.jsonl --steps 10 --lora 8 --lr 1e-3 "
                        "--precision f32 --out a --model ") +
            real_decoder +
            " >&2 && \"$A\" generate fact.jsonl --model a/model --precision f32 --temperature 0");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.lines().at(0)["response"], "Ida Varga did.");
  EXPECT_EQ(outcome.lines().at(0)["finish_reason"], "stop");
}

}  // namespace
}  // namespace assay::test
