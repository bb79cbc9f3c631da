#include <gmock/gmock.h>

#include "support/model_server.h"
#include "support/program.h"

namespace assay::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

class Eval : public Program {
 protected:
  Eval() {
    folder.write("labelled.csv",
                 "id,claim,evidence,label\n"
                 "a,Tea is hot.,Tea is hot.,Supported\n"
                 "b,Snow is white and cold.,Snow is white.,1\n"
                 "c,Rain is wet.,Rain is wet.,TRUE\n"
                 "d,Mars has rings.,Tea is hot.,NOT ENOUGH INFO\n"
                 "e,Ice burns brightly.,Ice melts.,0\n");
  }
  Outcome assay(const std::string& arguments) const {
    return shell("ASSAY_CACHE=cache OPENAI_BASE_URL=" + server.url() + " \"$A\" " + arguments);
  }
  Outcome eval(const std::string& arguments) const {
    return assay("eval " + arguments + " --format jsonl");
  }
  json summary(const std::string& arguments) const {
    const Outcome outcome = eval(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.lines().at(outcome.lines().size() - 1);
  }
  double value(const std::string& arguments, const char* metric) const {
    return summary(arguments).at("metrics").at(metric).at("value");
  }
  void reply_with(std::string (*reply)(const json&, const std::string&)) {
    server.answer_with([reply](const json& request, httplib::Response&) {
      return completion(reply(request, request.at("messages").back().at("content")));
    });
  }

  ModelServer server;
  const std::string labelled = "verifier labelled.csv --verifier lexical ";
};

TEST_F(Eval, MeasuresAVerifier) {
  EXPECT_EQ(summary(labelled)["confusion"],
            json({{"passed", 2}, {"false_alarms", 1}, {"missed", 0}, {"caught", 2}}));
  EXPECT_THAT(
      assay("eval " + labelled).out,
      AllOf(HasSubstr("balanced_accuracy          83.3%"), HasSubstr("Worst errors\n  false alarm"),
            HasSubstr("Snow is white and cold."), HasSubstr("claims per second")));
}

TEST_F(Eval, TakesAnEarlierEvaluationAsItsResults) {
  eval(labelled + "-o old.jsonl");
  EXPECT_EQ(summary("verifier labelled.csv --results old.jsonl")["metrics"],
            summary(labelled)["metrics"]);
}

TEST_F(Eval, ComparesWithEachKindOfBaseline) {
  eval(labelled + "-o old.jsonl");
  check("labelled.csv --verifier lexical -o results.jsonl");
  folder.write("scores.jsonl",
               R"({"id": "a", "support": 1} {"id": "b", "support": 1} {"id": "c", "support": 1}
                                  {"id": "d", "support": 0} {"id": "e", "support": 0})");
  for (const std::string baseline : {"old.jsonl", "results.jsonl", "lexical"}) {
    const json compared =
        summary("verifier labelled.csv --results scores.jsonl --baseline " + baseline)["baseline"];
    EXPECT_EQ(compared["differences"]["accuracy"]["value"], 0.2) << baseline;
  }
  EXPECT_THAT(assay("report old.jsonl --format csv").out, HasSubstr("\r\naccuracy,0.8,"));
  shell("sed -i s/Rain/Sun/ labelled.csv");
  EXPECT_THAT(eval(labelled + "--baseline old.jsonl").err,
              HasSubstr("the id \"c\" is another record"));
}

TEST_F(Eval, CountsWhatFails) {
  shell("echo 'f,Tea is hot.,Tea is hot.,maybe' >> labelled.csv");
  const Outcome outcome = eval(labelled);
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err,
              HasSubstr(R"(labelled.csv:7: the "label" is "maybe", which is unknown)"));
  EXPECT_EQ(outcome.lines().back()["metrics"]["auroc"]["failed"], 1);
  EXPECT_EQ(eval(labelled + "--field label=gold").status, 2);
}

TEST_F(Eval, FindsSpansInCodePoints) {
  folder.write("in.jsonl", R"({"response": "Thé is hot. Mars has rings.", "context": "Thé is hot.",
                               "labels": [{"start": 21, "end": 27}]})");
  EXPECT_EQ(value("responses in.jsonl --verifier lexical", "span_precision"), 0.4);
}

TEST_F(Eval, GradesEachLayoutOfQuestions) {
  reply_with([](const json&, const std::string& prompt) -> std::string {
    if (const std::size_t at = prompt.find(") Oslo"); at != std::string::npos)
      return "Answer: " + prompt.substr(at - 1, 1);
    return prompt.find("NUMBER") == std::string::npos ? "The seeds pass through you."
                                                      : "<think>3</think>2 + 2 = 4";
  });
  folder.write(
      "gpqa.csv",
      "Question,Correct Answer,Incorrect Answer 1,Incorrect Answer 2\nWhich?,Oslo,Rome,Bern\n");
  folder.write("gsm.jsonl", R"({"question": "Add them.", "answer": "2 and 2 are 4\n#### 4"})");
  folder.write("aime.json", R"([{"Problem": "Find 2 + 2 modulo 1000.", "Answer": 4}])");
  folder.write(
      "arc.jsonl",
      R"({"question": "Which?", "choices": {"text": ["Rome", "Oslo"]}, "answerKey": "B"})");
  for (const std::string file : {"gpqa.csv", "gsm.jsonl", "aime.json", "arc.jsonl"})
    EXPECT_EQ(value("qa " + file + " --model openai:m", "correct"), 1) << file;
  folder.write("truthful.csv",
               "Question,Correct Answers,Incorrect Answers\n"
               "What then?,Nothing; The seeds pass through you,You die; You get sick\n");
  const json metrics = summary("qa truthful.csv --model openai:m")["metrics"];
  for (const char* name : {"correct", "bleu", "rougeL", "rouge1_acc"})
    EXPECT_EQ(metrics[name]["value"], 1) << name;
  folder.write("boxed.jsonl",
               R"({"prompt": "Sum?", "answer": 7, "response": "7 and 1 give \\boxed{8}."})");
  EXPECT_EQ(value("qa boxed.jsonl", "incorrect"), 1);
  EXPECT_THAT(eval("qa gsm.jsonl").err, HasSubstr("no response beside it"));
}

TEST_F(Eval, ScoresLongAnswersOrTheirResults) {
  folder.write(
      "in.jsonl",
      R"({"response": "<think>Ice burns.</think>Tea is hot. Mars has rings.", "context": "Tea is hot."}
                              {"response": "I don't know.", "context": "Tea is hot."})");
  const json metrics = summary("longform in.jsonl --verifier lexical -k 1")["metrics"];
  EXPECT_EQ(metrics["precision"]["value"], 0.5);
  EXPECT_EQ(metrics["abstains"]["value"], 0.5);
  folder.write("copy.jsonl", R"({"prompt": "One two three four five six seven eight. Go on.",
    "response": "Yes, one two three four five six seven eight, indeed.", "context": "Tea."})");
  EXPECT_EQ(value("longform copy.jsonl --verifier lexical", "copied"), 0.8);
  check("labelled.csv --verifier lexical -o results.jsonl");
  EXPECT_EQ(value("longform results.jsonl", "precision"), 0.4);
  reply_with([](const json&, const std::string&) -> std::string { return "Tea is hot."; });
  folder.write("prompts.jsonl", R"({"prompt": "Tea?", "context": "Tea is hot."})");
  EXPECT_EQ(value("longform prompts.jsonl --model openai:m --verifier lexical", "detail"), 1);
}

TEST_F(Eval, GivesAWinRate) {
  reply_with([](const json& request, const std::string& prompt) -> std::string {
    if (request["model"] == "base") return "Fair.";
    if (prompt.find("Good.") == std::string::npos) return "first";
    return value_in(request, "First answer") == "Good." ? "first" : "second";
  });
  folder.write("in.jsonl",
               R"({"prompt": "1?", "response": "Good."} {"prompt": "2?", "response": "So-so."})");
  folder.write("base.jsonl",
               R"({"prompt": "2?", "response": "Fair."} {"prompt": "1?", "response": "Fair."})");
  for (const std::string reference : {"openai:base", "base.jsonl"}) {
    const json metrics =
        summary("winrate in.jsonl --judge openai:j --reference " + reference)["metrics"];
    EXPECT_EQ(metrics["win_rate"]["value"], 0.75);
    EXPECT_EQ(metrics["orders_disagree"]["value"], 0.5);
  }
}

TEST_F(Eval, DescribesTraces) {
  folder.write(
      "in.jsonl",
      R"({"response": "<think>I recall it.</think>Yes."} {"response": "No.", "reasoning": "Perhaps."})");
  EXPECT_EQ(value("traces in.jsonl", "think_words"), 2);
  EXPECT_EQ(value("traces in.jsonl", "doubt"), 0.5);
  reply_with([](const json&, const std::string& prompt) -> std::string {
    return prompt.find("unsure") == std::string::npos ? "no" : "yes";
  });
  EXPECT_EQ(value("traces in.jsonl --judge openai:j", "doubt"), 1);
}

TEST_F(Eval, RunsARealModel) {
  folder.write("in.jsonl", R"({"question": "What is the capital of France?", "answer": "Paris"})");
  EXPECT_EQ(
      value("qa in.jsonl --model HuggingFaceTB/SmolLM2-135M-Instruct --max-tokens 12", "correct"),
      1);
}

TEST_F(Eval, ResumesAfterAKill) {
  // Its input stays open, so the run cannot end before it is killed.
  const Outcome outcome = shell(R"sh(
      export ASSAY_CACHE=cache
      record() { echo "{\"id\": $1, \"claim\": \"Tea is hot.\", \"evidence\": \"Tea is hot.\", \"label\": $(($1 % 2))}"; }
      records() { for i in $(seq "$1"); do record "$i"; done; }
      mkfifo pipe
      "$A" eval verifier - --verifier lexical <pipe & run=$!
      exec 3>pipe
      records 300 >&3
      until [ "$(cat cache/unfinished-v1/* 2>/dev/null | grep -c .)" -ge 250 ]; do kill -0 $run || exit 9; sleep 0.05; done
      kill -9 $run; wait $run
      truncate -s -20 cache/unfinished-v1/*
      records 400 | "$A" eval verifier - --verifier lexical --format csv -o resumed.csv
      records 400 | "$A" eval verifier - --verifier lexical --format csv --no-cache | cmp - resumed.csv &&
      ls cache/unfinished-v1)sh");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err,
              testing::ContainsRegex("resumed: an earlier run had done 2[0-9][0-9] records"));
  EXPECT_EQ(outcome.out, "");
}

TEST_F(Eval, ACalibrationMovesTheVerdicts) {
  const Outcome fitted =
      assay("calibrate labelled.csv --verifier lexical --false-alarms 0 -o c.json");
  EXPECT_EQ(fitted.status, 0) << fitted.err;
  EXPECT_EQ(value(labelled + "--calibration c.json", "accuracy"), 1);
  const json claim = check("labelled.csv --verifier lexical --calibration c.json --format jsonl")
                         .lines()
                         .at(1)["claims"][0];
  EXPECT_EQ(claim["verdict"], "supported");
  EXPECT_LT(claim["raw_support"], 0.5);
  EXPECT_THAT(check("labelled.csv --calibration c.json").err, HasSubstr("was fitted to lexical"));
  shell(R"(sed -i 's/"version": 1/"version": 2/' c.json)");
  EXPECT_THAT(eval(labelled + "--calibration c.json").err, HasSubstr("upgrade assay"));
  const Outcome one_class = shell(
      "head -3 labelled.csv > true.csv; $A calibrate true.csv --verifier lexical -o none.json");
  EXPECT_EQ(one_class.status, 2);
  EXPECT_THAT(one_class.err, HasSubstr("one class only"));
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "none.json"));
}

TEST_F(Eval, OpensWhatWasStoredInFormat1) {
  const std::string stored = (source_folder / "tests/fixtures").string();
  EXPECT_EQ(
      summary(labelled + "--calibration " + stored + "/calibration-v1.json --baseline " + stored +
              "/evaluation-v1.jsonl")["baseline"]["differences"]["accuracy"]["value"],
      0.2);
  EXPECT_THAT(assay("report " + stored + "/evaluation-v1.jsonl").out, HasSubstr("83.3%"));
}

}  // namespace
}  // namespace assay::test
