#include "assay/evidence/library.h"

#include <algorithm>
#include <utility>

#include "assay/evidence/source.h"
#include "assay/text/terms.h"

namespace assay {

Library::Library(std::vector<Document> documents) : documents_(std::move(documents)) {
  for (std::size_t i = 0; i < documents_.size(); ++i) {
    Document& document = documents_[i];
    const std::size_t first = passages_.size();
    for (Passage& passage : passages_of(document)) {
      passage.document = i;
      if (passage.heading) *passage.heading += first;
      if (passage.lead_in) *passage.lead_in += first;
      for (const auto& term : content_terms(passage.text))
        postings_[term].passages.push_back(passages_.size());
      passages_.push_back(std::move(passage));
    }
    document.units = {};
    for (const auto& term : title_terms_.emplace_back(content_terms(document.title))) {
      postings_[term].titles.push_back(i);
    }
    for (const auto& term : content_terms(document.section)) postings_[term].sections.push_back(i);
    for (std::string& key : titles_of(document)) by_title_.emplace(std::move(key), i);
  }
}

const Library::Postings& Library::postings(const std::string& term) const {
  static const Postings none;
  const auto entry = postings_.find(term);
  return entry == postings_.end() ? none : entry->second;
}

std::vector<std::size_t> Library::titled(std::span<const std::string> titles) const {
  std::vector<std::size_t> found;
  for (const std::string& key : wanted_titles(titles)) {
    for (auto [entry, last] = by_title_.equal_range(key); entry != last; ++entry)
      found.push_back(entry->second);
  }
  std::ranges::sort(found);
  return found;
}

bool Shelf::holds(std::size_t document) const {
  return documents.empty() || std::ranges::binary_search(documents, document);
}

}  // namespace assay
