#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>

#include "assay/async/together.h"
#include "assay/async/workers.h"
#include "assay/evidence/source.h"
#include "assay/evidence/web/engine.h"
#include "assay/io/pacer.h"
#include "assay/io/reply_cache.h"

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

  Task<Found> find(Query query, std::size_t count) override;
  bool knows_titles() const override { return false; }

 private:
  struct Attempt;

  // These throw an Error once it is time to give up.
  Task<std::string> reply_to(std::string query);
  std::string fetch(const std::string& query);
  Attempt attempt(const std::string& query);

  std::unique_ptr<Engine> engine_;
  ReplyCache cache_;
  SharedWork<std::string> in_flight_;
  Pacer pacer_;
  // Set while the service is down, so that each later query gets one try, not a round of waits.
  std::atomic<bool> is_down_ = false;

  std::mutex mutex_;                    // guards the refusal
  std::optional<std::string> refusal_;  // one that holds for every query
  Workers workers_;
};

}  // namespace assay
