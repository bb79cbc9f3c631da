#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>

#include "assay/evidence/source.h"
#include "assay/evidence/web/engine.h"
#include "assay/evidence/web/reply_cache.h"
#include "assay/io/pacer.h"

namespace assay {

struct WebOptions {
  std::string engine;  // "serper" or "searxng"
  std::string url;     // default: from the environment
  double rate = 0;     // queries a second; 0 for the engine's default
  std::size_t in_flight = 16;
  bool use_cache = true;
};

// A search service. Its snippets are the evidence: no page is fetched.
class Web : public Source {
 public:
  // Sends nothing yet. Throws an Error if a key or an address is missing.
  explicit Web(const WebOptions& options);

  std::vector<Found> search(std::span<const Query> queries, std::size_t count) override;
  bool knows_titles() const override { return false; }

 private:
  struct Attempt;

  // These throw an Error once it is time to give up.
  std::vector<Document> results_for(const std::string& query, HttpClient& client);
  std::string fetch(const std::string& query, HttpClient& client);
  Attempt attempt(const std::string& query, HttpClient& client);

  std::unique_ptr<Engine> engine_;
  Pacer pacer_;
  std::vector<HttpClient> clients_;
  // Set while the service is down, so that each later query gets one try, not a round of waits.
  std::atomic<bool> is_down_ = false;

  std::mutex mutex_;  // guards what follows
  ReplyCache cache_;
  std::optional<std::string> refusal_;  // one that holds for every query
};

}  // namespace assay
