#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "assay/text/span.h"

namespace assay {

// One of ICU's regular expressions, over UTF-8. It ignores case, and an apostrophe in it matches
// a curly one too. Keep repeats bounded, so that its time is linear. Thread-safe.
class Pattern {
 public:
  explicit Pattern(std::string_view expression);
  ~Pattern();
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;

  // The first match, or that group of it.
  std::optional<Span> find(std::string_view text, int group = 0) const;
  bool occurs_in(std::string_view text) const { return find(text).has_value(); }
  // The size of the match at the start of `text`, or 0.
  std::size_t prefix_of(std::string_view text) const;
  bool opens(std::string_view text) const { return prefix_of(text) > 0; }

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace assay
