// A server's faults, against a mock. tests/cli has the real server.
#include <gmock/gmock.h>

#include <latch>

#include "assay/async/together.h"
#include "assay/base/files.h"
#include "assay/model/generator/generators.h"
#include "support/model_server.h"
#include "support/scratch.h"

namespace assay::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Remote : public testing::Test {
 protected:
  Generator& model() {
    options.base_url = server.url();
    generators = std::make_unique<Generators>(ModelOptions(), options);
    return generators->get("openai:small");
  }
  Reply reply() { return wait_for(model().generate(request)).at(0); }
  Choice choice() { return wait_for(model().choose({request.conversation, {"yes", "no"}})); }

  // One for each request, and then the last again.
  void give(const std::vector<std::pair<int, json>>& replies) {
    server.take_requests();
    server.answer_with([replies, next = std::make_shared<std::atomic<std::size_t>>()](
                           const json&, httplib::Response& response) {
      const auto& [status, body] = replies[std::min((*next)++, replies.size() - 1)];
      response.status = status;
      response.set_header("retry-after-ms", "1");
      return body;
    });
  }

  ScratchFolder cache;
  ScopedEnv use_cache{"ASSAY_CACHE", cache.path()};
  ScopedEnv key{"OPENAI_API_KEY", "secret-key"};
  ModelServer server;
  RemoteOptions options{.use_cache = false};
  std::unique_ptr<Generators> generators;
  GenerateRequest request{.conversation = {{{"user", "Tea?"}}}};
};

TEST_F(Remote, SendsWhatEveryServerNeedsAndReadsBothReasoningFields) {
  for (const char* field : {"reasoning", "reasoning_content"}) {
    json body = completion("Hot. END more");
    body["choices"][0]["message"][field] = "Hm.";
    give({{200, body}});
    request.stop = {" END"};
    const Reply got = reply();
    EXPECT_EQ(got.text + got.reasoning, "Hot.Hm.");
  }
  const json sent = server.take_requests().at(0);
  EXPECT_EQ(sent["authorization"], "Bearer secret-key");
  EXPECT_EQ(sent["model"], "small");
  for (const char* field : {"max_tokens", "temperature", "top_p"})
    EXPECT_TRUE(sent.contains(field));
  EXPECT_EQ(generators->usage().at(0), "openai:small: 1 call, 10 prompt tokens, 3 generated");
}

TEST_F(Remote, HasManyRequestsInFlight) {
  std::latch all_here(4);
  server.answer_with([&](const json& sent, httplib::Response&) {
    all_here.arrive_and_wait();
    return completion(sent["seed"].dump());
  });
  request.sampling.temperature = 1;
  request.seeds = {7, 8, 9, 10};
  EXPECT_EQ(wait_for(model().generate(request)).at(2).text, "9");
}

TEST_F(Remote, RetriesWhatMayPass) {
  give({{429, "slow down"},
        {502, "<html>"},
        {200, "<html>"},
        {200, {{"choices", {1}}}},
        {200, completion("Hot.")}});
  EXPECT_EQ(reply().text, "Hot.");
  const std::string very_deep = std::string(500'000, '[') + std::string(500'000, ']');
  give({{200, R"({"choices": [{"message": {"content": )" + very_deep + "}}]}"},
        {200, completion("Cold.")}});
  EXPECT_EQ(reply().text, "Cold.");
  give({{500, {{"error", "out of memory"}}}});
  EXPECT_THAT(error_of([&] { reply(); }), HasSubstr("HTTP 500: out of memory"));
  give({{400, {{"object", "error"}, {"message", "bad role"}}}});
  EXPECT_THROW(reply(), Error);
  EXPECT_EQ(server.take_requests().size(), 1);
}

TEST_F(Remote, ASilentServerTimesOutAndIsAskedAgain) {
  // Shared, since the first handler can outlast this test's body.
  server.answer_with(
      [second_came = std::make_shared<std::latch>(1), calls = std::make_shared<std::atomic<int>>()](
          const json&, httplib::Response&) {
        const int call = (*calls)++;
        if (call == 0) second_came->wait();
        if (call == 1) second_came->count_down();
        return completion(call == 0 ? "late" : "Hot.");
      });
  options.timeout_seconds = 0.5;
  EXPECT_EQ(reply().text, "Hot.");
}

TEST_F(Remote, AWrongKeyOrNoCreditStopsEverythingAndNoMessageHasTheKey) {
  options.in_flight = 1;
  request.sampling.temperature = 1;
  request.seeds = {1, 2, 3};
  for (const int status : {401, 429}) {
    give({{status,
           {{"error",
             {{"message", "Bad key secret-key"},
              {"code", status == 429 ? "insufficient_quota" : ""}}}}}});
    EXPECT_THROW(reply(), FatalError);
    EXPECT_EQ(server.take_requests().size(), 1);
    EXPECT_THAT(error_of([&] { reply(); }),
                AllOf(HasSubstr("Bad key ***"), Not(HasSubstr("secret"))));
  }
}

TEST_F(Remote, LearnsWhichFieldsAServerRefuses) {
  server.answer_with([](const json& sent, httplib::Response& response) -> json {
    for (const char* field : {"chat_template_kwargs", "max_tokens", "logprobs"}) {
      if (!sent.contains(field)) continue;
      response.status = 400;
      return {{"error", {{"code", "unsupported_parameter"}, {"param", field}}}};
    }
    return completion(sent.contains("max_completion_tokens") ? "no" : "");
  });
  EXPECT_THAT(choice().probabilities, testing::ElementsAre(0, 1));
  EXPECT_EQ(server.take_requests().size(), 4);
}

TEST_F(Remote, KnowsEachServersWordsForAnOverflow) {
  for (const char* words :
       {"context_length_exceeded", "max_tokens: this model's maximum context length is 8",
        "longer than the model's context length", "exceed_context_size_error"}) {
    give({{400, {{"error", {{"message", words}}}}}});
    EXPECT_THROW(reply(), TooLong);
    EXPECT_EQ(server.take_requests().size(), 1);
  }
}

TEST_F(Remote, AnUnusableReplyIsAskedForAgainAndIsNeverALabel) {
  give({{200, completion(nullptr, "length")},
        {200, completion("Well, yes and no")},
        {200, completion("no")}});
  EXPECT_EQ(choice().likeliest(), 1);
  EXPECT_GE(server.take_requests().at(1)["max_tokens"], 4096);
  for (const auto& [body, fault] : {std::pair{completion("yes", "length"), "was cut off"},
                                    {completion(" "), "was empty"},
                                    {completion("Maybe"), "not in the form"},
                                    {completion("yes", "content_filter"), "content_filter"}}) {
    give({{200, body}});
    EXPECT_THAT(error_of([&] { choice(); }), HasSubstr(fault));
    EXPECT_EQ(server.take_requests().size(), 3);
  }
}

TEST_F(Remote, CachesOnlyUsableRepliesAndNeitherKeyNorPrompt) {
  options.use_cache = true;
  give({{200, completion("Maybe")}});
  EXPECT_THROW(choice(), Error);
  give({{200, completion("yes")}});
  EXPECT_EQ(choice().likeliest(), 0);
  give({{200, completion("no")}});
  EXPECT_EQ(choice().likeliest(), 0);
  EXPECT_THAT(generators->usage().at(0), HasSubstr("0 calls and 1 from the cache"));
  for (const auto& file : std::filesystem::directory_iterator(cache.path()))
    EXPECT_THAT(read_file(file), AllOf(Not(HasSubstr("secret")), Not(HasSubstr("Tea?"))));
  options.use_cache = false;
  EXPECT_EQ(choice().likeliest(), 1);
}

}  // namespace
}  // namespace assay::test
