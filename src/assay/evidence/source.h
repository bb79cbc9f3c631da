#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "assay/async/batcher.h"
#include "assay/io/document.h"

namespace assay {

struct Query {
  std::string text;                 // plain words: nothing in it is syntax
  std::vector<std::string> titles;  // of the only documents to search, if any has one of them
};

struct Hit {
  Document excerpt;
  double score = 0;  // comparable within one query's hits
};

struct Found {
  std::vector<Hit> hits;             // best first
  bool has_title = false;            // some document has one of the query's titles
  std::optional<std::string> error;  // the search failed, which is not the same as no hits
};

// Evidence that is too large to hold, and is searched for each claim.
class Source {
 public:
  virtual ~Source() = default;
  // At most `count` hits.
  virtual Task<Found> find(Query query, std::size_t count) = 0;
  // False if it ignores a query's titles.
  virtual bool knows_titles() const = 0;
};

// One that computes on the loop's thread, on the queries of all who wait for it.
class BatchSource : public Source {
 public:
  Task<Found> find(Query query, std::size_t count) final;
  // For each query, in input order.
  virtual std::vector<Found> search(std::span<const Query> queries, std::size_t count) = 0;

 private:
  std::map<std::size_t, Batcher<Query, Found>> by_count_;
};

// The title_key() of each title, and of each part of one that joins several with ";".
std::vector<std::string> wanted_titles(std::span<const std::string> titles);
// Those that `document` answers to.
std::vector<std::string> titles_of(const Document& document);

}  // namespace assay
