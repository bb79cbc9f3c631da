#include "assay/text/sentences.h"

#include <unicode/brkiter.h>
#include <unicode/utext.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "assay/base/error.h"
#include "assay/text/abbreviations.h"
#include "assay/text/lines.h"
#include "assay/text/marks.h"
#include "assay/text/scan.h"
#include "assay/text/stops.h"

namespace assay {
namespace {

using namespace scan;

constexpr std::size_t longest_aside = 300;

void check_icu(UErrorCode status) {
  if (U_FAILURE(status) != 0) throw Error("ICU cannot split sentences: {}", u_errorName(status));
}

std::unique_ptr<icu::BreakIterator> make_icu_iterator() {
  UErrorCode status = U_ZERO_ERROR;
  std::unique_ptr<icu::BreakIterator> iterator(
      icu::BreakIterator::createSentenceInstance(icu::Locale::getRoot(), status));
  check_icu(status);
  return iterator;
}

// ICU sees only the stop and a character on each side, which keeps the cost of a call constant.
bool icu_breaks_at(std::string_view text, const Stop& stop) {
  thread_local const auto iterator = make_icu_iterator();
  const std::size_t begin = stop.marks.begin - char_before(text, stop.marks.begin).size;
  const std::string_view near = Span{begin, stop.next + char_at(text, stop.next).size}.of(text);
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUTextPointer source(
      utext_openUTF8(nullptr, near.data(), static_cast<std::int64_t>(near.size()), &status));
  iterator->setText(source.getAlias(), status);
  check_icu(status);
  const auto boundary = iterator->following(static_cast<std::int32_t>(stop.marks.begin - begin));
  return begin + static_cast<std::size_t>(boundary) <= stop.next;
}

// Splits one run of wrapped lines.
class RunSplitter {
 public:
  explicit RunSplitter(std::string_view text) : text_(text) {}

  std::vector<Span> split() && {
    std::size_t at = begin_sentence(0);
    while (at < text_.size()) {
      const Char c = char_at(text_, at);
      if (is_stop_mark(c.code)) {
        at = pass_stop(read_stop(text_, at));
      } else if (at > words_ && starts_inline_item(at, c.code)) {
        end_sentence(at);
        at = begin_sentence(at);
      } else {
        note_aside(at, c);
        at += c.size;
      }
    }
    end_sentence(text_.size());
    return std::move(sentences_);
  }

 private:
  // Returns where the words start, since the stop of "1." ends nothing.
  std::size_t begin_sentence(std::size_t at) {
    begin_ = at;
    const auto marker = list_marker_at(text_, at);
    if (marker) last_marker_ = marker;
    words_ = marker ? marker->end : at;
    return words_;
  }

  void end_sentence(std::size_t at) {
    const Span sentence = trim(text_, {begin_, at});
    if (sentence.size() > 0) sentences_.push_back(sentence);
  }

  std::size_t pass_stop(const Stop& stop) {
    if (stop.end < aside_end_ || stop.next == text_.size()) return stop.end;
    const Ruling ruling = judge_stop(text_, stop);
    if (ruling == Ruling::continues) return stop.end;
    if (ruling == Ruling::left_to_icu && !icu_breaks_at(text_, stop)) return stop.end;
    end_sentence(stop.end);
    return begin_sentence(stop.next);
  }

  // A short bracket inside a sentence belongs to it whole, and so does a Japanese quotation.
  void note_aside(std::size_t at, Char open) {
    char32_t close = 0;
    if (open.code == '(' && at > words_) close = ')';
    if (open.code == U'（') close = U'）';
    if (open.code == U'「') close = U'」';
    if (open.code == U'《') close = U'》';
    if (close == 0) return;
    const std::string_view near = text_.substr(at + open.size, longest_aside);
    const std::size_t size =
        skip(near, 0, [&](char32_t code) { return code != close && code != open.code; });
    if (char_at(near, size).code == close) {
      aside_end_ = std::max(aside_end_, at + open.size + size + 1);
    }
  }

  // "Do this: 1. Open it 2. Shut it". A number must continue the count, or start one at a colon.
  bool starts_inline_item(std::size_t at, char32_t code) const {
    if (text_[at - 1] != ' ' || code == ' ' || code == '(') return false;
    if (is_bullet(code)) return true;
    if (!last_marker_ && code != '1') return false;
    const auto marker = list_marker_at(text_, at);
    if (!marker || marker->number == 0 || !is_upper(char_at(text_, marker->end).code)) return false;
    const std::size_t before = skip_back(text_, at, is_space);
    if (marker->number == 1) return char_before(text_, before).code == ':' && has_second(*marker);
    return last_marker_ && marker->number == last_marker_->number + 1 &&
           marker->suffix == last_marker_->suffix && !takes_label(word_before(text_, before));
  }

  bool has_second(const ListMarker& first) const {
    const std::string_view near = text_.substr(first.end, longest_aside);
    return near.find(fmt::format(" 2{} ", first.suffix)) != std::string_view::npos;
  }

  std::string_view text_;
  std::vector<Span> sentences_;
  std::size_t begin_ = 0;  // of the open sentence
  std::size_t words_ = 0;  // after its list marker
  std::size_t aside_end_ = 0;
  std::optional<ListMarker> last_marker_;
};

}  // namespace

std::vector<Span> split_sentences(std::string_view text) {
  std::vector<Span> sentences;
  for (const Span run : join_wrapped_lines(text)) {
    for (const Span sentence : RunSplitter(run.of(text)).split()) {
      sentences.push_back({run.begin + sentence.begin, run.begin + sentence.end});
    }
  }
  return sentences;
}

}  // namespace assay
