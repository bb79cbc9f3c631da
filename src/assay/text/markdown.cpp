#include "assay/text/markdown.h"

#include <assay_bridge.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "assay/text/html.h"
#include "assay/text/marks.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

using namespace scan;

// Most lines of code hold a sign that prose lacks.
bool looks_like_code(std::string_view text) {
  std::size_t lines = 0;
  std::size_t code_lines = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find('\n', at), text.size());
    const std::string_view line = trim(Span{at, end}.of(text));
    at = end + 1;
    if (line.empty()) continue;
    ++lines;
    const auto has = [line](std::string_view sign) {
      return line.find(sign) != std::string_view::npos;
    };
    const std::size_t bracket = line.find('(');
    const bool calls = has("(") && is_lower(char_before(line, bracket).code) && !has("(s)");
    const bool has_sign = calls || has(" = ") || has("{") || has("}") || has(" --") ||
                          line.starts_with("$ ") || line.starts_with("import ") ||
                          line.starts_with("return ") || line.starts_with("#include");
    if (has_sign && !line.ends_with('.') && !has(". ")) ++code_lines;
  }
  return code_lines * 2 >= lines;
}

bool is_inline(BridgeTag tag) {
  return tag == BridgeTag::emphasis || tag == BridgeTag::strong ||
         tag == BridgeTag::strikethrough || tag == BridgeTag::link || tag == BridgeTag::image;
}

class BlockReader {
 public:
  BlockReader(std::string_view source, const std::function<void(const Block&)>& on_block)
      : source_(source), on_block_(on_block) {}

  void read() {
    // The parser would take a byte order mark for the first word.
    if (source_.starts_with("\uFEFF")) offset_ = covered_ = std::string_view("\uFEFF").size();
    const auto sink = [](void* context, const BridgeMarkdownEvent* event) {
      auto& reader = *static_cast<BlockReader*>(context);
      try {
        if (!reader.failure_) reader.take(*event);
      } catch (...) {
        reader.failure_ = std::current_exception();
      }
    };
    const std::string_view markdown = source_.substr(offset_);
    if (!markdown.empty()) bridge_markdown_walk({markdown.data(), markdown.size()}, this, sink);
    if (failure_) std::rethrow_exception(failure_);
    recover_to(source_.size());
  }

 private:
  void take(const BridgeMarkdownEvent& event) {
    const Span span{event.begin + offset_, event.end + offset_};
    if (taken_whole_) {
      taken_whole_ = event.event != BridgeEvent::end;
    } else if (event.event != BridgeEvent::start && event.event != BridgeEvent::end) {
      take_words(event, span);
    } else if (is_inline(event.tag)) {
      take_markup(event, span);
    } else if (event.event == BridgeEvent::start) {
      start(event, span);
    } else {
      end(event.tag, span);
    }
  }

  void take_words(const BridgeMarkdownEvent& event, Span span) {
    const std::string_view text(event.text.data, event.text.size);
    if (event.event == BridgeEvent::text) {
      words().append(text, span);
    } else if (event.event == BridgeEvent::inline_code) {
      words().append(text, span, /*is_code=*/true);
    } else if (event.event == BridgeEvent::footnote_reference) {
      words().append(span.of(source_), span);
    } else if (event.event == BridgeEvent::html) {
      append_html(source_, span, words());
    } else if (event.event != BridgeEvent::other) {
      words().append("\n", span);
    }
    covered_ = std::max(covered_, span.end);
  }

  void take_markup(const BridgeMarkdownEvent& event, Span span) {
    const bool opens = event.event == BridgeEvent::start;
    // The brackets of a linked "[1]" and the stars of "2*3*4" are not just markup.
    const bool cites = event.tag == BridgeTag::link && citation_end(source_, span.begin);
    const bool multiplies = event.tag != BridgeTag::link && event.tag != BridgeTag::image &&
                            is_digit(char_before(source_, span.begin).code) &&
                            is_digit(char_at(source_, span.end).code);
    if (opens) words().open_markup(span.begin);
    if (cites || multiplies) {
      const Span mark = opens ? Span{span.begin, span.begin + 1} : Span{span.end - 1, span.end};
      words().append(cites && !opens ? "]" : mark.of(source_), mark);
    }
    if (opens) return;
    words().close_markup(span.end);
    covered_ = std::max(covered_, span.end);
  }

  void start(const BridgeMarkdownEvent& event, Span span) {
    if (event.tag == BridgeTag::table_cell) {
      block_.cells.emplace_back();
      return;
    }
    flush();
    recover_to(span.begin);
    switch (event.tag) {
      case BridgeTag::heading:
        block_.kind = BlockKind::heading;
        block_.level = event.level;
        break;
      case BridgeTag::item:
        start_item(span);
        break;
      case BridgeTag::footnote:
        covered_ = std::max(covered_, source_.find("]:", span.begin) + 2);
        break;
      case BridgeTag::table_head:
      case BridgeTag::table_row:
        block_.kind =
            event.tag == BridgeTag::table_head ? BlockKind::table_head : BlockKind::table_row;
        block_.span = span;
        break;
      case BridgeTag::fenced_code:
      case BridgeTag::indented_code:
      case BridgeTag::html_block:
      case BridgeTag::front_matter:
        take_whole(event.tag, span);
        break;
      case BridgeTag::list:
        list_ = span;
        break;
      default:
        break;
    }
  }

  void start_item(Span span) {
    const std::size_t begin =
        skip(source_, span.begin, [](char32_t c) { return is_space(c) || c == '>'; });
    const std::size_t digits_end = skip(source_, begin, is_digit);
    const Span marker{begin, std::min(digits_end + 1, span.end)};
    covered_ = std::max(covered_, marker.end);
    // A list of one may be a bare answer ("1947."), or hold the other items in its line.
    const bool is_alone = span.begin <= list_.begin && trim(source_, list_).end <= span.end;
    const bool is_year = digits_end - begin > 3;
    const bool is_empty = skip(source_, marker.end, is_space) >= span.end;
    if (digits_end > begin && (is_alone || is_year || is_empty)) {
      number_ = marker;
    } else {
      item_ = begin;
    }
  }

  void take_whole(BridgeTag tag, Span span) {
    const std::string_view text = span.of(source_);
    if (tag == BridgeTag::fenced_code ||
        (tag == BridgeTag::indented_code && looks_like_code(text)) ||
        (tag == BridgeTag::html_block && is_hidden_html(text))) {
      block_.kind = BlockKind::code;
      block_.span = span;
    } else {
      append_html(source_, span, words());
    }
    covered_ = std::max(covered_, span.end);
    taken_whole_ = true;
    flush();
  }

  void end(BridgeTag tag, Span span) {
    if (tag == BridgeTag::table_cell) return;
    if (tag == BridgeTag::table_row && covered_ < span.end) {
      // The parser drops the cells that the header has no column for.
      const Span rest = Span{
          skip(source_, covered_, [](char32_t c) { return is_space(c) || c == '|'; }), span.end};
      if (rest.begin < rest.end) {
        const std::string_view cells = rest.of(source_);
        block_.cells.emplace_back().append(cells.substr(0, cells.find_last_not_of("| \r\n") + 1),
                                           rest);
      }
      covered_ = span.end;
    }
    if (tag == BridgeTag::item && number_) words();
    flush();
    if (tag == BridgeTag::item) item_.reset();
  }

  MappedText& words() {
    if (!block_.cells.empty()) return block_.cells.back();
    if (number_) {
      block_.words.append(number_->of(source_), *number_);
      block_.words.append(" ", {number_->end, number_->end});
      number_.reset();
    }
    return block_.words;
  }

  void flush() {
    if (block_.kind != BlockKind::prose || !block_.words.text().empty()) {
      block_.item = std::exchange(item_, std::nullopt);
      on_block_(block_);
    }
    block_ = {};
  }

  // Passes on the words that the parser went by without an event.
  void recover_to(std::size_t at) {
    if (at <= covered_) return;
    const Span gap{covered_, at};
    covered_ = at;
    if (!has_words(gap.of(source_))) return;
    words().append(gap.of(source_), gap);
    flush();
  }

  std::string_view source_;
  const std::function<void(const Block&)>& on_block_;
  std::size_t offset_ = 0;   // of the parser's positions
  std::size_t covered_ = 0;  // all words before this have been taken
  Block block_;
  Span list_;                        // the last to open
  std::optional<std::size_t> item_;  // a marker that waits for its block
  std::optional<Span> number_;       // one that waits to be read as words
  bool taken_whole_ = false;         // the open block's events are not needed
  std::exception_ptr failure_;       // cannot be thrown through the parser
};

}  // namespace

void read_blocks(std::string_view source, const std::function<void(const Block&)>& on_block) {
  BlockReader(source, on_block).read();
}

}  // namespace assay
