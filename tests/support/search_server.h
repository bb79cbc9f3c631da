#pragma once

#include <httplib.h>

#include <functional>
#include <string>
#include <thread>
#include <utility>

namespace assay::test {

// Answers /search on the loopback interface.
class SearchServer {
 public:
  explicit SearchServer(const httplib::Server::Handler& handler) {
    server_.Get("/search", handler).Post("/search", handler).set_keep_alive_max_count(1);
    port_ = server_.bind_to_any_port("127.0.0.1");
    thread_ = std::jthread([this] { server_.listen_after_bind(); });
    server_.wait_until_ready();
  }
  ~SearchServer() { server_.stop(); }
  SearchServer(const SearchServer&) = delete;
  SearchServer& operator=(const SearchServer&) = delete;

  std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }

 private:
  httplib::Server server_;
  int port_ = 0;
  std::jthread thread_;
};

}  // namespace assay::test
