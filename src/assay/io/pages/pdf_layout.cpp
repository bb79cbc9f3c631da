#include "assay/io/pages/pdf_layout.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "assay/text/marks.h"
#include "assay/text/pattern.h"
#include "assay/text/scan.h"

namespace assay::pdf {
namespace {

using namespace scan;

constexpr double size_step = 1.12;  // type this much taller is another size
constexpr std::size_t longest_heading = 150;
constexpr std::size_t shortest_wrapped_line = 40;

bool ends_in_stop(std::string_view text) {
  const std::size_t end =
      skip_back(text, text.size(), [](char32_t code) { return is_one_of(code, U"\"'”’)」"); });
  return is_one_of(char_before(text, end).code, U".!?:。！？");
}

bool is_page_number(const Run& run, const Page& page) {
  static const Pattern number(R"((?:page |- )?\d{1,3}(?: (?:of|/) \d{1,4}| -)?$)");
  constexpr double margin = 0.08;
  const double place = run.top / page.height;
  return (place < margin || place > 1 - margin) && number.opens(run.text);
}

// The height of most of the text.
double body_height(std::span<const Page> pages) {
  std::map<long, std::size_t> bytes_by_tenths;
  for (const Page& page : pages) {
    for (const Run& run : page.runs)
      bytes_by_tenths[std::lround(run.height * 10)] += run.text.size();
  }
  const auto most =
      std::ranges::max_element(bytes_by_tenths, {}, [](auto& entry) { return entry.second; });
  return most == bytes_by_tenths.end() ? 1 : static_cast<double>(most->first) / 10;
}

class Flow {
 public:
  explicit Flow(double body_height) : body_height_(body_height) {}

  void add_page(const Page& page) {
    if (std::exchange(started_, true)) ++waiting_breaks_;
    const PageTables tables = find_tables(page.runs);
    for (std::size_t i = 0; i < page.runs.size(); ++i) {
      if (const auto table = tables.by_first_run.find(i); table != tables.by_first_run.end()) {
        end_block(/*in_sentence=*/false);
        writer_.table(table->second);
      } else if (!tables.holds[i] && !is_page_number(page.runs[i], page)) {
        add(page.runs[i]);
      }
    }
  }

  std::string finish() && {
    end_block(/*in_sentence=*/false);
    return std::move(writer_).finish();
  }

 private:
  void add(const Run& run) {
    const bool goes_on = last_ != nullptr && continues(run);
    if (!goes_on || waiting_breaks_ > 0) {
      end_block(goes_on);
    } else if (text_.ends_with('-') && is_letter(char_before(text_, text_.size() - 1).code)) {
      if (is_lower(char_at(run.text, 0).code)) text_.pop_back();
    } else if (!is_unspaced(char_at(run.text, 0).code)) {
      text_ += ' ';
    }
    text_ += run.text;
    right_ = std::max(right_, run.right);
    last_ = &run;
  }

  bool continues(const Run& run) const {
    const double ratio = run.height / last_->height;
    if (ratio > size_step || ratio < 1 / size_step || list_marker_at(run.text, 0)) return false;
    const double step = (run.top - last_->top) / run.height;
    const bool stopped = ends_in_stop(text_);
    if (waiting_breaks_ == 0 && std::abs(step) < 0.5 && run.left > last_->left) return true;
    // Also into the next column or page.
    if (!stopped && is_lower(char_at(run.text, 0).code) && text_.find(' ') != text_.rfind(' '))
      return true;
    const bool is_below = waiting_breaks_ == 0 && step > 0 && step < (stopped ? 1.6 : 2.7);
    const bool was_full =
        last_->right + run.first_word_width + run.height > std::max(right_, run.right);
    const bool is_entry = last_->text.find(": ") < shortest_wrapped_line &&
                          run.text.find(": ") < shortest_wrapped_line;
    return is_below && was_full && !is_entry && text_.size() >= shortest_wrapped_line;
  }

  void end_block(bool in_sentence) {
    const double size = last_ ? last_->height / body_height_ : 0;
    const auto marker = list_marker_at(text_, 0);
    if (!in_sentence && size > size_step && text_.size() <= longest_heading &&
        !text_.ends_with('.')) {
      constexpr std::array larger_sizes = {1.3, 1.6};
      writer_.heading(3 - static_cast<int>(std::ranges::count_if(
                              larger_sizes, [&](double least) { return size > least; })),
                      text_);
    } else if (marker && marker->number == 0) {
      writer_.item(0, 0, std::string_view(text_).substr(marker->end));
    } else {
      writer_.paragraph(text_);
    }
    for (; waiting_breaks_ > 0; --waiting_breaks_) writer_.page_break(in_sentence);
    text_.clear();
    right_ = 0;
    last_ = nullptr;
  }

  double body_height_;
  PageWriter writer_;
  std::string text_;  // of the open block
  double right_ = 0;
  const Run* last_ = nullptr;
  std::size_t waiting_breaks_ = 0;
  bool started_ = false;
};

}  // namespace

std::string pages_as_text(std::span<const Page> pages) {
  Flow flow(body_height(pages));
  for (const Page& page : pages) flow.add_page(page);
  return std::move(flow).finish();
}

}  // namespace assay::pdf
