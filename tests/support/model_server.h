#pragma once

#include <mutex>
#include <nlohmann/json.hpp>

#include "support/loopback_server.h"

namespace assay::test {

inline nlohmann::json completion(const nlohmann::json& content,
                                 const std::string& finish_reason = "stop") {
  return {{"choices", {{{"message", {{"content", content}}}, {"finish_reason", finish_reason}}}},
          {"usage", {{"prompt_tokens", 10}, {"completion_tokens", 3}}}};
}

// The value of a line such as `Claim: "Tea is hot."` in a request's last turn, or nothing.
inline std::string value_in(const nlohmann::json& request, const std::string& name) {
  const std::string turn = "\n" + request.at("messages").back().at("content").get<std::string>();
  const std::size_t at = turn.find("\n" + name + ": ");
  if (at == std::string::npos) return "";
  const std::size_t begin = at + name.size() + 3;
  return nlohmann::json::parse(turn.substr(begin, turn.find('\n', begin) - begin));
}

// Stands in for an OpenAI-compatible server, to give faults and replies that a test dictates.
class ModelServer {
 public:
  using Answer =
      std::function<nlohmann::json(const nlohmann::json& request, httplib::Response& response)>;

  explicit ModelServer(Answer answer = {}) : answer_(std::move(answer)) {}

  // Not while a request is under way.
  void answer_with(Answer answer) { answer_ = std::move(answer); }
  std::string url() const { return server_.url() + "/v1"; }
  std::vector<nlohmann::json> take_requests() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(requests_, {});
  }

 private:
  void serve(const httplib::Request& request, httplib::Response& response) {
    nlohmann::json body = nlohmann::json::parse(request.body);
    body["authorization"] = request.get_header_value("Authorization");
    {
      const std::scoped_lock lock(mutex_);
      requests_.push_back(body);
    }
    const nlohmann::json reply = answer_(body, response);
    response.set_content(reply.is_string() ? reply.get<std::string>() : reply.dump(),
                         "application/json");
  }

  Answer answer_;
  std::mutex mutex_;
  std::vector<nlohmann::json> requests_;
  LoopbackServer server_{[this](const auto& request, auto& response) { serve(request, response); },
                         "/v1/chat/completions"};
};

}  // namespace assay::test
