#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "assay/evidence/passages.h"

namespace assay {

// Documents held in memory, cut into passages and indexed by their terms.
class Library {
 public:
  struct Postings {
    std::vector<std::uint32_t> passages;  // ascending
    std::vector<std::uint32_t> titles;    // documents whose title has the term
    std::vector<std::uint32_t> sections;  // excerpts that lie under a heading with it
  };

  Library() = default;
  explicit Library(std::vector<Document> documents);

  std::span<const Document> documents() const { return documents_; }
  const std::vector<Passage>& passages() const { return passages_; }
  const Postings& postings(const std::string& term) const;
  // Sorted.
  const std::vector<std::string>& title_terms(std::size_t document) const {
    return title_terms_[document];
  }
  // The documents, ascending, that have one of a record's titles.
  std::vector<std::size_t> titled(std::span<const std::string> titles) const;

 private:
  std::vector<Document> documents_;
  std::vector<Passage> passages_;
  std::vector<std::vector<std::string>> title_terms_;
  std::unordered_map<std::string, Postings> postings_;
  std::unordered_multimap<std::string, std::size_t> by_title_;
};

// A library, or only some of its documents.
struct Shelf {
  const Library* library = nullptr;
  std::vector<std::size_t> documents;  // ascending; empty for all

  bool holds(std::size_t document) const;
};

struct PassageRef {
  const Library* library = nullptr;
  std::size_t index = 0;

  const Passage& operator*() const { return library->passages()[index]; }
  const Passage* operator->() const { return &**this; }
  const Document& document() const { return library->documents()[(**this).document]; }
  const std::vector<std::string>& title_terms() const {
    return library->title_terms((**this).document);
  }
  PassageRef sibling(std::size_t other) const { return {library, other}; }
  bool operator==(const PassageRef&) const = default;
};

}  // namespace assay
