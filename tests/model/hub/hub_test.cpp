#include "assay/model/hub/hub.h"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <future>
#include <list>

#include "assay/base/files.h"
#include "assay/base/hash.h"
#include "assay/model/hub/hub_model.h"
#include "fake_hub.h"
#include "support/scratch.h"

namespace assay {
namespace {

namespace fs = std::filesystem;
using test::error_of;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string commit(40, 'a');
const std::string later_commit(40, 'b');
const std::string weights = std::string(6000, 'w') + std::string(4000, 'x');
const std::string config_git_hash = "0967ef424bce6791893e9a57bb952f80fd536e93";  // of "{}\n"

class Hub : public testing::Test {
 protected:
  Hub() {
    for (const char* name :
         {"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_TOKEN", "HUGGING_FACE_HUB_TOKEN",
          "HF_TOKEN_PATH", "HF_HUB_DISABLE_IMPLICIT_TOKEN", "HF_HUB_OFFLINE",
          "TRANSFORMERS_OFFLINE", "HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT", "http_proxy",
          "HTTP_PROXY", "all_proxy", "ALL_PROXY", "no_proxy", "NO_PROXY"}) {
      variables.emplace_front(name, std::nullopt);
    }
    set("HF_HOME", home.path());
    set("HF_ENDPOINT", server.url() + "/");
    hub.branches["main"] = commit;
    hub.commits[commit] = {{"config.json", "{}\n"},
                           {"model.safetensors", weights},
                           {"pool/config.json", "[]"},
                           {"empty.txt", ""}};
    hub.commits[later_commit] = {{"config.json", "{ }"}, {"model.safetensors", "new"}};
  }
  ~Hub() override {
    while (!variables.empty()) variables.pop_front();
  }

  void set(const char* name, const std::string& value) { variables.emplace_front(name, value); }

  // Notes its waits in place of sleeping.
  HubModel open(const std::string& id = "acme/tiny") {
    HubSettings settings = HubSettings::from_environment();
    settings.sleep = [this](std::chrono::seconds wait) { waits.push_back(wait.count()); };
    return {ModelId::parse(id).value(), settings};
  }
  std::string fetch(const std::string& name) { return read_file(open().find(name).value()); }
  std::string failure(const std::string& name, const std::string& id = "acme/tiny") {
    return error_of([&] { open(id).find(name); });
  }
  std::vector<std::string> storage_ranges() const {
    std::vector<std::string> ranges;
    for (const auto& request : hub.requests) {
      if (request.to_storage) ranges.push_back(request.range);
    }
    return ranges;
  }

  test::ScratchFolder home;
  fs::path repo = home.path() / "hub/models--acme--tiny";
  fs::path blob = repo / "blobs" / sha256(weights);
  fs::path partial = blob.string() + ".incomplete";
  std::list<test::ScopedEnv> variables;
  test::FakeHub server;
  test::FakeHub::State& hub = server.state;
  std::vector<long> waits;
};

TEST_F(Hub, WritesTheLayoutOfHuggingfaceHub) {
  const auto model = open_model("acme/tiny");
  const fs::path snapshot = repo / "snapshots" / commit;
  EXPECT_EQ(model->find("config.json"), snapshot / "config.json");
  EXPECT_EQ(read_file(*model->find("model.safetensors")), weights);
  EXPECT_EQ(read_file(*model->find("pool/config.json")), "[]");
  EXPECT_EQ(read_file(*model->find("empty.txt")), "");
  EXPECT_EQ(model->find("vocab.txt"), std::nullopt);

  EXPECT_EQ(read_file(repo / "refs/main"), commit);
  EXPECT_EQ(fs::read_symlink(snapshot / "config.json"), "../../blobs/" + config_git_hash);
  EXPECT_EQ(read_file(blob), weights);
  EXPECT_EQ(read_file(repo / ".no_exist" / commit / "vocab.txt"), "");
  EXPECT_TRUE(
      fs::exists(home.path() / "hub/.locks/models--acme--tiny" / (config_git_hash + ".lock")));
  EXPECT_FALSE(fs::exists(partial));
}

TEST_F(Hub, ACachedModelMakesNoRequest) {
  for (const bool bare_404 : {false, true}) {
    fs::remove_all(repo);
    hub.bare_404 = bare_404;
    for (int run = 0; run < 2; ++run) {
      hub.requests.clear();
      EXPECT_EQ(open().find("vocab.txt"), std::nullopt);
      EXPECT_EQ(fetch("model.safetensors"), weights);
    }
    EXPECT_TRUE(hub.requests.empty());
  }
}

TEST_F(Hub, AllFilesComeFromOneCommit) {
  auto model = open();
  model.find("config.json");
  hub.branches["main"] = later_commit;
  EXPECT_EQ(read_file(*model.find("model.safetensors")), weights);
  EXPECT_EQ(read_file(*open("acme/tiny@" + later_commit).find("model.safetensors")), "new");

  hub.refusals = {{404, {{"X-Error-Code", "EntryNotFound"}, {"X-Repo-Commit", later_commit}}}};
  EXPECT_THAT(failure("vocab.txt"), HasSubstr("offers commit " + later_commit));
}

TEST_F(Hub, EscapesTheSlashesOfARevision) {
  hub.branches["refs%2Fpr%2F1"] = later_commit;
  EXPECT_EQ(read_file(*open("acme/tiny@refs/pr/1").find("config.json")), "{ }");
  EXPECT_EQ(read_file(repo / "refs/refs/pr/1"), later_commit);
}

TEST_F(Hub, FetchesADeletedBlobAgain) {
  fetch("model.safetensors");
  fs::remove(blob);
  EXPECT_EQ(fetch("model.safetensors"), weights);
}

TEST_F(Hub, UsesAnotherProgramsPartialCacheOffline) {
  home.write(repo / "refs/main", commit);
  home.write(repo / "snapshots" / commit / "config.json", "{}");
  const auto model = open_model("acme/tiny", {.offline = true});
  EXPECT_THAT(error_of([&] { model->find("model.safetensors"); }),
              HasSubstr("model.safetensors is not in the cache and offline mode is on"));

  home.write(repo / "snapshots" / commit / "model.safetensors", weights);
  set("HF_HUB_OFFLINE", "Yes");
  EXPECT_EQ(fetch("model.safetensors"), weights);
  EXPECT_EQ(open().find("added_tokens.json"), std::nullopt);
  EXPECT_THAT(failure("tokenizer.json"), HasSubstr("offline mode is on"));
  EXPECT_TRUE(hub.requests.empty());
}

TEST_F(Hub, UsesAPartialCacheWhenThereIsNoNetwork) {
  fetch("model.safetensors");
  server.stop();
  EXPECT_EQ(open().find("added_tokens.json"), std::nullopt);
  EXPECT_FALSE(fs::exists(repo / ".no_exist"));
  EXPECT_THAT(failure("config.json"), HasSubstr("cannot be reached"));
}

TEST_F(Hub, GivesUpAtOnceWithoutANetwork) {
  server.stop();
  EXPECT_THAT(failure("config.json"), AllOf(HasSubstr("cannot be reached"), HasSubstr("folder")));
  EXPECT_THAT(waits, IsEmpty());
}

TEST_F(Hub, ResumesForAsLongAsItGetsFurther) {
  hub.cuts.assign(8, 1000);
  EXPECT_EQ(fetch("model.safetensors"), weights);
  EXPECT_EQ(storage_ranges().size(), 9);
  EXPECT_EQ(storage_ranges().back(), "bytes=8000-");
}

TEST_F(Hub, ResumesInALaterRun) {
  hub.cuts = {7000, 0, 0, 0, 0, 0};
  EXPECT_THAT(failure("model.safetensors"), HasSubstr("run again to resume"));
  EXPECT_FALSE(fs::exists(blob));
  hub.requests.clear();
  EXPECT_EQ(fetch("model.safetensors"), weights);
  EXPECT_THAT(storage_ranges(), ElementsAre("bytes=7000-"));
}

TEST_F(Hub, StartsAgainIfTheServerIgnoresTheRange) {
  home.write(partial, weights.substr(0, 7000));
  hub.ignores_range = true;
  EXPECT_EQ(fetch("model.safetensors"), weights);
  EXPECT_THAT(storage_ranges(), ElementsAre("bytes=7000-"));
}

TEST_F(Hub, StartsAgainIfTheEarlierPartIsDamaged) {
  home.write(partial, "junk");
  EXPECT_EQ(fetch("model.safetensors"), weights);
  EXPECT_THAT(storage_ranges(), ElementsAre("bytes=4-", ""));
}

TEST_F(Hub, KeepsNothingOfADamagedDownload) {
  hub.damages_bodies = true;
  EXPECT_THAT(failure("config.json"), HasSubstr("config.json arrived damaged"));
  EXPECT_THAT(failure("model.safetensors"), HasSubstr("model.safetensors arrived damaged"));
  EXPECT_TRUE(fs::is_empty(repo / "blobs"));
}

TEST_F(Hub, WaitsAsLongAsTheServerAsks) {
  hub.refusals = {{429, {{"Retry-After", "3"}}}, {503, {}}, {429, {{"RateLimit", "a;r=0;t=55"}}}};
  EXPECT_EQ(fetch("config.json"), "{}\n");
  EXPECT_THAT(waits, ElementsAre(3, 2, 55));
}

TEST_F(Hub, GivesUpOnAServerThatStaysDown) {
  hub.refusals.assign(6, {503, {}});
  EXPECT_THAT(failure("config.json"), HasSubstr("HTTP status 503; try again later"));
  EXPECT_THAT(waits, ElementsAre(1, 2, 4, 8, 8));
  hub.refusals = {{429, {{"Retry-After", "3600"}}}};
  EXPECT_THAT(failure("config.json"), HasSubstr("is limiting requests"));
}

TEST_F(Hub, SendsTheTokenToTheHubAlone) {
  home.write("token", "hf_secret\n");
  fetch("model.safetensors");
  fetch("config.json");
  ASSERT_EQ(storage_ranges().size(), 1);
  for (const auto& request : hub.requests) {
    EXPECT_EQ(request.authorization, request.to_storage ? "" : "Bearer hf_secret");
  }
}

TEST_F(Hub, ExplainsRefusalsWithoutShowingTheToken) {
  set("HF_TOKEN", "hf_secret");
  hub.refusals = {{403, {{"X-Error-Code", "GatedRepo"}}},
                  {401, {{"X-Error-Message", "hf_secret has expired"}}}};
  EXPECT_THAT(failure("config.json"), HasSubstr("acme/tiny is gated; accept its terms"));
  EXPECT_THAT(failure("config.json"), AllOf(HasSubstr("your token"), Not(HasSubstr("secret"))));
  EXPECT_THAT(failure("config.json", "acme/tiny@v9"), HasSubstr("no such revision"));
  EXPECT_THAT(failure("config.json", "acme/tyni"), HasSubstr("neither a folder nor a model"));
  hub.bare_404 = true;
  EXPECT_THAT(failure("vocab.txt", "acme/tyni"), HasSubstr("neither a folder nor a model"));
  EXPECT_FALSE(fs::exists(home.path() / "hub"));
}

TEST_F(Hub, RefusesRepliesThatAreNotTheHubs) {
  hub.refusals = {{200, {}}, {200, {{"X-Repo-Commit", commit}, {"ETag", "../../outside"}}}};
  EXPECT_THAT(failure("config.json"), HasSubstr("does not answer as the Hugging Face Hub does"));
  EXPECT_THAT(failure("config.json"), HasSubstr("does not answer as the Hugging Face Hub does"));
  EXPECT_THAT(failure("../config.json"), HasSubstr("leads out of the model"));
}

TEST_F(Hub, SaysWhenTheDiskIsTooSmall) {
  hub.refusals = {{302,
                   {{"X-Repo-Commit", commit},
                    {"X-Linked-Etag", sha256(weights)},
                    {"X-Linked-Size", "9000000000000000000"}}}};
  EXPECT_THAT(failure("model.safetensors"), HasSubstr("free some space"));
}

TEST_F(Hub, ResumesAfterAWriteFails) {
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{.rlim_cur = 5000, .rlim_max = before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string message = failure("model.safetensors");
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(message, HasSubstr("set HF_HOME"));
  EXPECT_EQ(fetch("model.safetensors"), weights);
  EXPECT_THAT(storage_ranges(), ElementsAre("", "bytes=5000-"));
}

TEST_F(Hub, TwoAtOnceDownloadAFileOnce) {
  auto other = std::async(std::launch::async, [&] { return fetch("model.safetensors"); });
  EXPECT_EQ(fetch("model.safetensors"), weights);
  EXPECT_EQ(other.get(), weights);
  EXPECT_EQ(storage_ranges().size(), 1);
}

TEST_F(Hub, GoesThroughAProxyUnlessToldNotTo) {
  test::FakeHub proxy;
  proxy.state.refusals = {{403, {}}};
  set("HTTP_PROXY", proxy.url());
  EXPECT_NE(failure("config.json"), "");
  EXPECT_TRUE(hub.requests.empty());
  set("NO_PROXY", "127.0.0.1");
  EXPECT_EQ(fetch("config.json"), "{}\n");
}

TEST_F(Hub, ReadsItsSettingsFromTheEnvironment) {
  using std::chrono_literals::operator""s;
  set("HF_HUB_ETAG_TIMEOUT", "1500000000");
  set("HF_HUB_DOWNLOAD_TIMEOUT", "soon");
  set("HOME", home.path());
  set("HF_HUB_CACHE", "~/models");
  set("HF_TOKEN_PATH", home.write("elsewhere", "from_file"));
  const HubSettings settings = HubSettings::from_environment();
  EXPECT_EQ(settings.lookup_timeout, 86'400s);
  EXPECT_EQ(settings.download_timeout, 10s);
  EXPECT_EQ(settings.cache, home.path() / "models");
  EXPECT_EQ(settings.token, "from_file");
  EXPECT_EQ(fetch("config.json"), "{}\n");
  set("HF_TOKEN", " from_variable\r\n");
  EXPECT_EQ(HubSettings::from_environment().token, "from_variable");
  set("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1");
  EXPECT_EQ(HubSettings::from_environment().token, "");
}

TEST_F(Hub, OpensAFolder) {
  const fs::path config = home.write("local/config.json", "{}");
  fs::create_symlink("gone", home.path() / "local/model.safetensors");
  const auto model = open_model(config.parent_path());
  EXPECT_EQ(model->find("config.json"), config);
  EXPECT_EQ(model->find("vocab.txt"), std::nullopt);
  EXPECT_THAT(error_of([&] { model->find("model.safetensors"); }), HasSubstr("its target"));
  EXPECT_THAT(error_of([&] { open_model(config); }), HasSubstr("give the folder"));
}

TEST_F(Hub, NeverAsksTheHubAboutAPath) {
  for (const char* path : {"./no-model", "/no/model", "~/model", "runs/1/model", "no-model/", ""}) {
    EXPECT_THAT(error_of([&] { open_model(path); }), HasSubstr("there is no such folder"));
  }
}

}  // namespace
}  // namespace assay
