#include "assay/text/units.h"

#include <algorithm>

#include "assay/text/markdown.h"
#include "assay/text/marks.h"
#include "assay/text/scan.h"
#include "assay/text/sentences.h"

namespace assay {
namespace {

using namespace scan;

constexpr std::size_t longest_heading = 150;
constexpr std::size_t deepest_indent = 80;
constexpr int bold_heading_level = 7;

bool ends_with_any(std::string_view text, std::u32string_view codes) {
  return is_one_of(char_before(text, text.size()).code, codes);
}

// Text that was copied from a terminal has them.
std::string without_colour_codes(std::string_view text) {
  std::string kept;
  for (std::size_t at = 0; (at = text.find("\x1b[")) != std::string_view::npos;) {
    const std::size_t last = std::min(text.find_first_not_of("0123456789;", at + 2), text.size());
    kept += text.substr(0, at);
    text.remove_prefix(text.substr(last).starts_with('m') ? last + 1 : at + 1);
  }
  return kept.append(text);
}

// The words at `span` on one line, without citation marks, unless those are all there is.
std::string clean(const MappedText& words, Span span,
                  std::vector<std::string>* citations = nullptr) {
  const std::string_view text = span.of(words.text());
  std::string kept;
  std::size_t copied = 0;
  for (const Span mark : find_citations(text)) {
    if (words.is_code(span.begin + mark.begin)) continue;
    if (citations) citations->emplace_back(mark.of(text));
    const std::string_view between = Span{copied, mark.begin}.of(text);
    if (copied == 0 || trim(between) != ",") kept += between;
    kept.resize(skip_back(kept, kept.size(), is_space));
    const char32_t next = char_at(text, mark.end).code;
    if (is_alnum(next) && !is_unspaced(next)) kept += ' ';
    copied = mark.end;
  }
  // "It rained.[1]." has a stop to spare.
  if (text.substr(copied) != "." || !kept.ends_with('.')) kept += text.substr(copied);
  return on_one_line(without_colour_codes(has_words(kept) ? kept : text));
}

std::string_view without_fences(std::string_view code) {
  if (!code.starts_with("```") && !code.starts_with("~~~")) return code;
  const std::size_t line_end = code.find('\n');
  if (line_end == std::string_view::npos) return code;
  return Span{line_end, std::max(line_end, code.find_last_not_of(code[0]) + 1)}.of(code);
}

class UnitReader {
 public:
  explicit UnitReader(std::string_view source) : source_(source) {}

  std::vector<Unit> read() && {
    read_blocks(source_, [this](const Block& block) { take(block); });
    return std::move(units_);
  }

 private:
  // A heading that is open at some level, or a list item at some depth.
  struct Parent {
    std::size_t rank = 0;
    std::size_t unit = 0;
  };

  void take(const Block& block) {
    starts_paragraph_ = true;
    switch (block.kind) {
      case BlockKind::code: {
        const Span span = trim(source_, block.span);
        add({.kind = UnitKind::code,
             .span = span,
             .text = on_one_line(without_fences(span.of(source_)))});
        break;
      }
      case BlockKind::table_head:
      case BlockKind::table_row:
        take_row(block);
        break;
      case BlockKind::heading:
        if (take_heading(block)) break;
        [[fallthrough]];
      case BlockKind::prose:
        take_prose(block);
        break;
    }
  }

  // A rule under a paragraph makes it a heading in Markdown, but not to its reader.
  bool take_heading(const Block& block) {
    const std::string& text = block.words.text();
    const Span words = trim(text, {0, text.size()});
    if (words.size() == 0 || words.size() > longest_heading) return false;
    if (words.of(text).ends_with('.') || text.find('\n') != std::string::npos) return false;
    const auto marker = list_marker_at(text, words.begin);
    add_heading({.span = block.words.source_of(words),
                 .text = clean(block.words, {marker ? marker->end : words.begin, words.end})},
                block.level);
    return true;
  }

  void add_heading(Unit unit, int level) {
    const auto rank = static_cast<std::size_t>(level);
    while (!headings_.empty() && headings_.back().rank >= rank) headings_.pop_back();
    items_.clear();
    unit.kind = UnitKind::heading;
    starts_paragraph_ = true;
    if (!add(std::move(unit))) return;
    starts_paragraph_ = true;
    headings_.push_back({rank, units_.size() - 1});
    note_introduction();
  }

  void take_row(const Block& block) {
    const bool is_head = block.kind == BlockKind::table_head;
    if (is_head) columns_.clear();
    std::string text;
    std::vector<std::string> citations;
    for (std::size_t i = 0; i < block.cells.size(); ++i) {
      const std::string cell = clean(block.cells[i], {0, block.cells[i].text().size()}, &citations);
      // Every row repeats the names, so a long one stays in the head alone.
      if (is_head) columns_.push_back(cell.size() <= longest_heading ? cell : "");
      if (cell.empty()) continue;
      if (!text.empty()) text += "; ";
      if (!is_head && i < columns_.size() && !columns_[i].empty()) text += columns_[i] + ": ";
      text += cell;
    }
    starts_paragraph_ = is_head;
    add({.kind = is_head ? UnitKind::heading : UnitKind::table_row,
         .span = trim(source_, block.span),
         .text = std::move(text),
         .lead_in = introduction_,
         .citations = std::move(citations)});
  }

  void take_prose(const Block& block) {
    const std::string& text = block.words.text();
    std::optional<std::size_t> item = block.item;
    std::size_t previous_end = 0;
    for (const Span sentence : split_sentences(text)) {
      const std::string_view gap = Span{previous_end, sentence.begin}.of(text);
      if (std::ranges::count(gap, '\n') > 1) starts_paragraph_ = true;
      previous_end = sentence.end;

      const auto marker = list_marker_at(sentence.of(text), 0);
      const Span words{sentence.begin + (marker ? marker->end : 0), sentence.end};
      Unit unit{.span = block.words.source_of(sentence),
                .words_begin = block.words.source_of(words).begin};
      unit.text = clean(block.words, words, &unit.citations);
      if (!item && is_bold_line(unit)) {
        add_heading(std::move(unit), bold_heading_level);
      } else if (item || marker) {
        const std::size_t marker_begin = item.value_or(unit.span.begin);
        add_item(std::move(unit), marker_begin);
      } else {
        add_sentence(std::move(unit));
      }
      item.reset();
    }
  }

  // Nesting follows the indent, since Markdown knows neither "•" nor bullets flush under a number.
  void add_item(Unit unit, std::size_t marker) {
    const bool numbered = is_alnum(char_at(source_, marker).code) || source_[marker] == '(';
    if (numbered) unit.span.begin = marker;
    const std::size_t rank = 2 * indent_of(marker).value_or(0) + (numbered ? 0 : 1);
    while (!items_.empty() && items_.back().rank >= rank) items_.pop_back();
    unit.lead_in = items_.empty() ? introduction_ : items_.back().unit;
    unit.starts_item = starts_paragraph_ = true;
    if (add(std::move(unit))) items_.push_back({rank, units_.size() - 1});
  }

  void add_sentence(Unit unit) {
    const auto indent = indent_of(unit.span.begin);
    if (!items_.empty() && indent == 0) {
      items_.clear();
      starts_paragraph_ = true;
    }
    if (indent) {
      while (items_.size() > 1 && items_.back().rank / 2 >= *indent) items_.pop_back();
    }
    if (!items_.empty()) unit.lead_in = units_[items_.back().unit].lead_in;
    if (!add(std::move(unit))) return;
    if (items_.empty()) {
      note_introduction();
    } else if (ends_with_any(units_.back().text, U":：")) {
      items_.back().unit = units_.size() - 1;
    }
  }

  // A list is introduced by a colon, or by a sentence left unfinished.
  void note_introduction() {
    const Unit& last = units_.back();
    const bool introduces = last.kind == UnitKind::heading
                                ? ends_with_any(last.text, U":：")
                                : !ends_with_any(last.text, U".!\"”。！");
    introduction_ = introduces ? std::optional(units_.size() - 1) : std::nullopt;
  }

  bool add(Unit unit) {
    if (!units_.empty()) unit.span.begin = std::max(unit.span.begin, units_.back().span.end);
    if (!has_words(unit.text)) return false;
    if (unit.span.begin >= unit.span.end) {
      // Two sentences in one piece of inline code have the same place.
      if (!units_.empty()) units_.back().text += " " + unit.text;
      return false;
    }
    unit.words_begin = std::clamp(unit.words_begin, unit.span.begin, unit.span.end);
    if (!units_.empty()) unit.paragraph = units_.back().paragraph + (starts_paragraph_ ? 1 : 0);
    starts_paragraph_ = false;
    if (!headings_.empty()) unit.heading = headings_.back().unit;
    units_.push_back(std::move(unit));
    return true;
  }

  // The columns before `at`, if only white space and quote marks stand there.
  std::optional<std::size_t> indent_of(std::size_t at) const {
    std::size_t columns = 0;
    for (; at > 0 && source_[at - 1] != '\n' && columns < deepest_indent; --at) {
      const char c = source_[at - 1];
      if (c != ' ' && c != '\t' && c != '>') return std::nullopt;
      columns += c == '\t' ? 4 : 1;
    }
    return columns;
  }

  bool is_bold_line(const Unit& unit) const {
    std::string_view line = unit.span.of(source_);
    if (line.ends_with(':')) line.remove_suffix(1);
    const bool bold = (line.starts_with("**") || line.starts_with("__")) &&
                      line.find(line.substr(0, 2), 3) == line.size() - 2;
    if (!bold || line.size() > longest_heading || ends_with_any(unit.text, U".!。")) return false;
    const std::size_t end = skip(source_, unit.span.end, [](char32_t code) { return code == ' '; });
    return indent_of(unit.span.begin) == 0 &&
           (end == source_.size() || source_[end] == '\n' || source_[end] == '\r');
  }

  std::string_view source_;
  std::vector<Unit> units_;
  std::vector<Parent> headings_;
  std::vector<Parent> items_;
  std::optional<std::size_t> introduction_;  // of the next list or table
  std::vector<std::string> columns_;
  bool starts_paragraph_ = true;
};

}  // namespace

std::vector<Unit> read_units(std::string_view text) { return UnitReader(text).read(); }

}  // namespace assay
