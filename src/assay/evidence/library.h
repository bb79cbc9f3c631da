#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "assay/io/document.h"
#include "assay/text/span.h"

namespace assay {

// A sentence, a row or a value of a document; or a piece of one that is very long.
struct Passage {
  std::size_t document = 0;
  Span span;
  Span code_points;
  std::size_t line = 1;
  std::string text;  // without markup
  std::size_t paragraph = 0;
  std::optional<std::size_t> heading;  // passages of the same library
  std::optional<std::size_t> lead_in;
};

// Documents held in memory, cut into passages and indexed by their terms.
class Library {
 public:
  struct Postings {
    std::vector<std::uint32_t> passages;  // ascending
    std::vector<std::uint32_t> titles;    // documents whose title has the term
  };

  explicit Library(std::vector<Document> documents = {});

  std::span<const Document> documents() const { return documents_; }
  std::span<const Passage> passages() const { return passages_; }
  const Postings& postings(const std::string& term) const;
  // The nearest few, innermost first.
  std::vector<std::size_t> headings_above(std::size_t passage) const;

 private:
  void add_passages(std::size_t document);

  std::vector<Document> documents_;
  std::vector<Passage> passages_;
  std::unordered_map<std::string, Postings> postings_;
};

}  // namespace assay
