#pragma once

#include <map>
#include <string>
#include <vector>

#include "assay/io/input/record.h"

namespace assay {

// What the citation marks of one record point to.
class CitedItems {
 public:
  struct Target {
    std::string mark;
    const Document* item = nullptr;  // null if there is no such
  };

  // `record` must outlive it.
  explicit CitedItems(const Record& record);

  // "[1, 3]" has two targets. A mark that names no item in particular has none, and so has every
  // mark of a record without context, since it points to a list that is not at hand.
  std::vector<Target> targets_of(std::string_view mark) const;
  // The marks such as "[faq-7]" in `text` that are an item's id.
  std::vector<std::string> id_marks_in(std::string_view text) const;

 private:
  const Document* named(std::string_view name) const;
  const Document* numbered(std::size_t number) const;

  const std::vector<Document>* items_ = nullptr;
  std::map<std::size_t, Document> sections_;  // of one text that numbers its own passages
};

}  // namespace assay
