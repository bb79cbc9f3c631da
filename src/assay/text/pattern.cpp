#include "assay/text/pattern.h"

#include <unicode/regex.h>

#include <stdexcept>

namespace assay {

struct Pattern::Compiled {
  std::unique_ptr<icu::RegexPattern> pattern;

  std::optional<Span> match(std::string_view text, bool at_start, int group) const {
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUTextPointer input(
        utext_openUTF8(nullptr, text.data(), static_cast<std::int64_t>(text.size()), &status));
    const std::unique_ptr<icu::RegexMatcher> matcher(pattern->matcher(status));
    matcher->reset(input.getAlias());
    const bool found = (at_start ? matcher->lookingAt(status) : matcher->find(status)) != 0;
    if (!found || matcher->start64(group, status) < 0) return std::nullopt;
    return Span{static_cast<std::size_t>(matcher->start64(group, status)),
                static_cast<std::size_t>(matcher->end64(group, status))};
  }
};

Pattern::Pattern(std::string_view expression) : compiled_(std::make_unique<Compiled>()) {
  UErrorCode status = U_ZERO_ERROR;
  auto source = icu::UnicodeString::fromUTF8(expression);
  source.findAndReplace(u"'", u"['’]");
  compiled_->pattern.reset(icu::RegexPattern::compile(source, UREGEX_CASE_INSENSITIVE, status));
  if (U_FAILURE(status) != 0) {
    throw std::logic_error(std::string(u_errorName(status)) + " in " + std::string(expression));
  }
}

Pattern::~Pattern() = default;

std::optional<Span> Pattern::find(std::string_view text, int group) const {
  return compiled_->match(text, /*at_start=*/false, group);
}

std::size_t Pattern::prefix_of(std::string_view text) const {
  return compiled_->match(text, /*at_start=*/true, 0).value_or(Span{}).end;
}

}  // namespace assay
