#pragma once

#include <mutex>
#include <set>

#include "assay/io/http.h"
#include "assay/io/lenient_json.h"
#include "assay/io/pacer.h"

namespace assay {

struct RemoteOptions {
  std::string base_url;  // default: OPENAI_BASE_URL, else OpenAI's own
  std::size_t in_flight = 16;
  double timeout_seconds = 600;
  bool use_cache = true;
};

// The chat completions of an OpenAI-compatible server, for one model. Thread-safe.
class ChatClient {
 public:
  // Sends nothing yet. The key is OPENAI_API_KEY. Throws an Error if it or the address cannot work.
  ChatClient(std::string model, const RemoteOptions& options);

  // The address without any password.
  std::string label() const;

  // A reply with at least one choice. It retries what may pass, and leaves out optional fields that
  // the server refuses. Throws TooLong, a FatalError if no request can work, or else an Error.
  Json complete(const Json& request);

 private:
  struct Attempt;

  Attempt send(const Json& request) const;
  Json adapted(Json request);
  bool learns_from(const Attempt& failure, const Json& request);
  [[noreturn]] void give_up(const Attempt& failure);

  std::string model_;
  std::string url_;
  std::string key_;
  std::chrono::milliseconds timeout_;
  Pacer pacer_;

  std::mutex mutex_;  // guards what follows
  std::set<std::string> refused_fields_;
  std::optional<std::string> refusal_;  // one that holds for every request
  bool has_answered_ = false;
  bool is_down_ = false;  // then each request gets one try, not a round of waits
};

}  // namespace assay
