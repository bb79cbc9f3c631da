#include "fake_hub.h"

#include <httplib.h>

#include <algorithm>
#include <mutex>
#include <thread>

#include "assay/base/hash.h"

namespace assay::test {
namespace {

class Listener {
 public:
  explicit Listener(const httplib::Server::Handler& handler) {
    server_.new_task_queue = [] { return new httplib::ThreadPool(2); };
    server_.set_keep_alive_max_count(1);
    server_.Get(".*", handler);
    url_ = "http://127.0.0.1:" + std::to_string(server_.bind_to_any_port("127.0.0.1"));
    thread_ = std::thread([this] { server_.listen_after_bind(); });
    server_.wait_until_ready();
  }
  ~Listener() { stop(); }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  const std::string& url() const { return url_; }
  void stop() {
    server_.stop();
    if (thread_.joinable()) thread_.join();
  }

 private:
  httplib::Server server_;
  std::string url_;
  std::thread thread_;
};

std::string git_hash(const std::string& bytes) {
  const std::string header = "blob " + std::to_string(bytes.size()) + '\0';
  return Hasher(Hasher::Kind::sha1).add(header).add(bytes).finish();
}

}  // namespace

class FakeHub::Servers {
 public:
  explicit Servers(State& state)
      : state_(state),
        storage_([this](const auto& request, auto& reply) { answer(request, reply, true); }),
        hub_([this](const auto& request, auto& reply) { answer(request, reply, false); }) {}

  Listener& hub() { return hub_; }

 private:
  void answer(const httplib::Request& request, httplib::Response& reply, bool to_storage) {
    const std::scoped_lock lock(mutex_);
    state_.requests.push_back({request.method, request.target,
                               request.get_header_value("Authorization"),
                               request.get_header_value("Range"), to_storage});
    if (!state_.refusals.empty()) {
      reply.status = state_.refusals.front().status;
      for (const auto& [name, value] : state_.refusals.front().headers) {
        reply.set_header(name, value);
      }
      state_.refusals.pop_front();
    } else if (request.path == "/content") {
      send_content(request, reply);
    } else {
      resolve(request.target, reply);
    }
  }

  void resolve(const std::string& target, httplib::Response& reply) {
    const auto not_found = [&](const char* code) {
      reply.status = 404;
      if (state_.bare_404) reply.headers.clear();
      if (!state_.bare_404) reply.set_header("X-Error-Code", code);
    };
    const std::string prefix = "/acme/tiny/resolve/";
    const auto start = target.find(prefix);
    if (start == std::string::npos) {
      not_found("RepoNotFound");
      return;
    }
    const std::string rest = target.substr(start + prefix.size());
    const std::string revision = rest.substr(0, rest.find('/'));
    const std::string name = rest.substr(rest.find('/') + 1);
    const auto commit = state_.branches.contains(revision) ? state_.branches[revision] : revision;
    if (!state_.commits.contains(commit)) {
      not_found("RevisionNotFound");
      return;
    }
    reply.set_header("X-Repo-Commit", commit);
    if (!state_.commits[commit].contains(name)) {
      not_found("EntryNotFound");
      return;
    }

    const std::string content = "/content?commit=" + commit + "&name=" + name;
    if (name.ends_with(".safetensors")) {
      const std::string& bytes = state_.commits[commit][name];
      reply.set_header("X-Linked-Etag", '"' + sha256(bytes) + '"');
      reply.set_header("X-Linked-Size", std::to_string(bytes.size()));
      reply.set_redirect(storage_.url() + content, 302);
    } else {
      reply.set_redirect(content, 307);
    }
  }

  void send_content(const httplib::Request& request, httplib::Response& reply) {
    auto bytes = state_.commits[request.get_param_value("commit")][request.get_param_value("name")];
    reply.set_header("ETag", "W/\"" + git_hash(bytes) + '"');
    if (state_.damages_bodies) bytes.back() = static_cast<char>(bytes.back() + 1);
    if (state_.ignores_range) reply.status = 200;
    std::size_t limit = bytes.size();
    if (request.method == "GET" && !state_.cuts.empty()) {
      limit = state_.cuts.front();
      state_.cuts.pop_front();
    }
    if (state_.ignores_range || bytes.empty()) {
      reply.set_content(bytes, "application/octet-stream");
      return;
    }
    reply.set_content_provider(bytes.size(), "application/octet-stream",
                               [bytes, limit](std::size_t offset, std::size_t length, auto& sink) {
                                 sink.write(bytes.data() + offset, std::min(length, limit));
                                 return length <= limit;
                               });
  }

  State& state_;
  std::mutex mutex_;
  Listener storage_;
  Listener hub_;
};

FakeHub::FakeHub() : servers_(std::make_unique<Servers>(state)) {}
FakeHub::~FakeHub() = default;
std::string FakeHub::url() const { return servers_->hub().url(); }
void FakeHub::stop() { servers_->hub().stop(); }

}  // namespace assay::test
