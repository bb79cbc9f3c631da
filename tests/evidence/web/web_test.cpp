#include "assay/evidence/web/web.h"

#include <gmock/gmock.h>

#include <condition_variable>

#include "assay/base/files.h"
#include "support/loopback_server.h"
#include "support/scratch.h"

namespace assay::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string key = "sekret-0123";
const std::string serper_reply =
    R"({"organic": [{"title": "T", "link": "L", "snippet": "S"}, {"title": "bare"}]})";

class Searching : public testing::Test {
 protected:
  struct Reply {
    int status = 200;
    std::string body;
    httplib::Headers headers;
  };

  std::vector<Found> search(const std::string& engine,
                            const std::vector<Query>& queries = {{"tea"}}) {
    options.engine = engine;
    options.url = server.url();
    Web web(options);
    std::vector<Task<Found>> searches;
    searches.reserve(queries.size());
    for (const Query& query : queries) searches.push_back(web.find(query, 10));
    return wait_for(all_of(std::move(searches)));
  }

  // The last reply is given again and again.
  void answer(const httplib::Request& request, httplib::Response& response) {
    std::unique_lock lock(mutex);
    const Reply reply = replies.at(std::min(requests.size(), replies.size() - 1));
    requests.push_back(request);
    times.push_back(Clock::now());
    arrived.notify_all();
    const bool met = arrived.wait_for(lock, 20s, [&] { return requests.size() >= wanted_at_once; });
    response.status = met ? reply.status : 400;
    response.headers = reply.headers;
    response.set_content(reply.body, "application/json");
  }

  ScratchFolder cache;
  ScopedEnv cache_variable{"ASSAY_CACHE", cache.path()};
  ScopedEnv key_variable{"SERPER_API_KEY", key};
  ScopedEnv no_proxy{"no_proxy", "127.0.0.1"};
  WebOptions options;
  std::vector<Reply> replies = {{200, serper_reply}};
  std::vector<httplib::Request> requests;
  std::vector<Clock::time_point> times;
  std::size_t wanted_at_once = 0;
  std::mutex mutex;
  std::condition_variable arrived;
  LoopbackServer server{[this](const auto& request, auto& response) { answer(request, response); }};
};

TEST_F(Searching, SpeaksSerper) {
  replies = {
      {200,
       R"({"answerBox": {"answer": "1902"}, "knowledgeGraph": {"title": "Mill", "attributes": {"Built": "1902"}},)" +
           serper_reply.substr(1)}};
  const Found found = search("serper").at(0);
  ASSERT_EQ(found.hits.size(), 3);
  EXPECT_THAT(found.hits[1].excerpt.text, HasSubstr("Built: 1902"));
  EXPECT_EQ(found.hits[2].excerpt.source + found.hits[2].excerpt.title + found.hits[2].excerpt.text,
            "LTS");
  EXPECT_EQ(requests.at(0).get_header_value("X-API-KEY"), key);
  EXPECT_EQ(requests[0].body, R"({"q":"tea"})");
}

TEST_F(Searching, SpeaksSearxngWithoutItsSyntax) {
  replies = {
      {200,
       R"({"results": [{"url": "L", "title": "T", "content": "S"}], "unresponsive_engines": [["a", "timeout"]]})"}};
  EXPECT_EQ(search("searxng", {{"!!g :fr <3 \"tea\" OR -milk site:x.org at 9:30 & né"}})
                .at(0)
                .hits.size(),
            1);
  EXPECT_EQ(requests.at(0).get_param_value("q"), "g fr 3 tea or milk site x.org at 9:30 & né");
  EXPECT_EQ(requests[0].get_param_value("format"), "json");
  EXPECT_FALSE(requests[0].has_header("X-API-KEY"));
}

TEST_F(Searching, NoResultsIsNoFailure) {
  replies = {{200, R"({"results": [], "unresponsive_engines": []})"}};
  for (const char* engine : {"serper", "searxng"}) {
    const Found found = search(engine).at(0);
    EXPECT_TRUE(found.hits.empty());
    EXPECT_EQ(found.error, std::nullopt);
  }
}

TEST_F(Searching, AnOutageIsAFailureAndIsNotCached) {
  for (const char* body :
       {R"({"results": [], "unresponsive_engines": [["a", "CAPTCHA"]]})", "<html>Log in"}) {
    replies = {{200, body, {{"Retry-After", "0"}}}};
    EXPECT_THAT(search("searxng").at(0).error.value_or(""), HasSubstr("the search failed"));
  }
  replies = {{200, R"({"results": [{"content": "S"}]})"}};
  EXPECT_EQ(search("searxng").at(0).hits.size(), 1);
}

TEST_F(Searching, ARefusalEndsAllQueriesAndHidesTheKey) {
  options.in_flight = 1;
  for (const auto& [reply, remedy] :
       {std::pair{Reply{403, R"({"message": "Unauthorized: )" + key + "\"}"}, "SERPER_API_KEY"},
        {{400, R"({"message": "Not enough credits"})"}, "buy"},
        {{429, "", {{"Retry-After", "3600"}}}, "--web-rate"}}) {
    requests.clear();
    replies = {reply};
    for (const Found& found : search("serper", {{"one"}, {"two"}})) {
      EXPECT_THAT(found.error.value_or(""), AllOf(HasSubstr(remedy), Not(HasSubstr(key))));
    }
    EXPECT_EQ(requests.size(), 1);
  }
  EXPECT_THAT(search("searxng").at(0).error.value_or(""), HasSubstr("429"));
}

TEST_F(Searching, TheKeyFollowsNoRedirect) {
  replies = {{307, "", {{"Location", server.url() + "/search"}}}, {200, serper_reply}};
  EXPECT_TRUE(search("serper").at(0).error);
  EXPECT_EQ(requests.size(), 1);
}

TEST_F(Searching, WaitsAsLongAsItIsToldAndKeepsItsRate) {
  replies = {{429, "", {{"Retry-After", "2"}}}, {503, ""}, {200, serper_reply}};
  options.rate = 4;
  const auto start = Clock::now();
  for (const Found& found : search("serper", {{"a"}, {"b"}, {"c"}}))
    EXPECT_EQ(found.hits.size(), 1);
  ASSERT_EQ(times.size(), 5);
  EXPECT_GE(times.back() - start, 2s + 2 * 250ms);
}

TEST_F(Searching, HasManyQueriesInFlight) {
  wanted_at_once = 4;
  for (const Found& found : search("serper", {{"a"}, {"b"}, {"c"}, {"d"}, {"a"}}))
    EXPECT_EQ(found.hits.size(), 1);
  EXPECT_EQ(requests.size(), 4);
}

TEST_F(Searching, TheCacheHoldsNoKeyAndCanBeTurnedOff) {
  replies = {{200, R"({"echo": ")" + key + "\"," + serper_reply.substr(1)}};
  options.use_cache = false;
  search("serper");
  EXPECT_TRUE(std::filesystem::is_empty(cache.path()));
  options.use_cache = true;
  search("serper");
  const ScopedEnv another_key("SERPER_API_KEY", "other");
  EXPECT_EQ(search("serper").at(0).hits.size(), 1);
  EXPECT_EQ(requests.size(), 2);
  for (const auto& file : std::filesystem::directory_iterator(cache.path()))
    EXPECT_THAT(read_file(file), Not(HasSubstr(key)));

  cache.write("replies-v1.sqlite", std::string(5000, 'x'));
  EXPECT_EQ(search("serper").at(0).hits.size(), 1);
}

}  // namespace
}  // namespace assay::test
