#pragma once

#include <memory>
#include <string>
#include <vector>

#include "assay/io/document.h"
#include "assay/io/http.h"
#include "assay/io/lenient_json.h"

namespace assay {

// The protocol of one search service. Thread-safe.
class Engine {
 public:
  virtual ~Engine() = default;

  // For messages and cache keys. It holds no secret.
  virtual std::string label() const = 0;
  virtual double default_rate() const = 0;
  virtual HttpRequest request(const std::string& query) const = 0;
  // The snippets of a 2xx reply. Throws an Error, with the cause alone, if it tells of an outage.
  virtual std::vector<Document> results_in(const Json& reply) const = 0;
  // If every other query would be refused too: what to do about it.
  virtual std::optional<std::string> remedy_for(const HttpReply& reply) const = 0;
  // `text` with the key blotted out, in case the service repeats it.
  virtual std::string without_secrets(std::string text) const { return text; }
};

// `name` is "serper" or "searxng". An empty `url` is taken from the environment, as a key is.
// Throws an Error if either is needed and missing.
std::unique_ptr<Engine> make_engine(const std::string& name, std::string url);

// `claim` with nothing left that a search engine reads as an operator.
std::string plain_query(std::string_view claim);

}  // namespace assay
