#include "assay/text/html.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "assay/text/scan.h"

namespace assay {
namespace {

using namespace scan;

const WordSet inline_tags(
    "a abbr b cite code del em font i img ins kbd mark small span strong sub sup u");
const WordSet block_tags(
    "article aside blockquote body br caption center dd details div dl dt figcaption figure footer "
    "h1 h2 h3 h4 h5 h6 head header hr html li link main meta nav ol p pre section summary table "
    "tbody tfoot thead title tr ul");
const WordSet cell_tags("td th");

struct Markup {
  std::size_t size = 0;
  std::string_view reads_as;
};

std::optional<Markup> tag_at(std::string_view source, std::size_t at, std::size_t limit) {
  const std::string_view html = Span{at, limit}.of(source);
  const std::size_t close = html.find_first_of("<>", 1);
  if (close == std::string_view::npos || html[close] != '>') return std::nullopt;
  const std::size_t name_begin = html[1] == '/' ? 2 : 1;
  const std::string_view name = word_at(html, name_begin);
  // In "a<b and c>d" the words are no attributes.
  const std::string_view attributes = Span{name_begin + name.size(), close}.of(html);
  if (has_words(attributes) && attributes.find('=') == std::string_view::npos) return std::nullopt;

  const std::size_t size = close + 1;
  const bool is_exponent = name == "sup" && name_begin == 1 &&
                           is_digit(char_before(source, at).code) &&
                           char_at(source, at + size).code != '[';
  if (is_exponent) return Markup{size, "^"};
  if (inline_tags.has(name)) return Markup{size, ""};
  if (cell_tags.has(name)) return Markup{size, " "};
  if (block_tags.has(name)) return Markup{size, "\n\n"};
  return std::nullopt;
}

std::optional<Markup> entity_at(std::string_view html) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> entities{
      {{"&amp;", "&"},
       {"&lt;", "<"},
       {"&gt;", ">"},
       {"&quot;", "\""},
       {"&#39;", "'"},
       {"&nbsp;", " "}}};
  for (const auto& [entity, character] : entities) {
    if (html.starts_with(entity)) return Markup{entity.size(), character};
  }
  return std::nullopt;
}

}  // namespace

void append_html(std::string_view source, Span span, MappedText& words) {
  const std::string_view html = source.substr(0, span.end);
  std::size_t copied = span.begin;
  const auto copy_to = [&](std::size_t end) {
    words.append(Span{copied, end}.of(source), {copied, end});
  };
  for (std::size_t at = html.find_first_of("<&", copied); at != std::string_view::npos;
       at = html.find_first_of("<&", std::max(at + 1, copied))) {
    const auto markup = html[at] == '<' ? tag_at(source, at, span.end) : entity_at(html.substr(at));
    if (!markup) continue;
    copy_to(at);
    copied = at + markup->size;
    words.append(markup->reads_as, {at, copied});
  }
  copy_to(span.end);
}

bool is_hidden_html(std::string_view html) {
  html = trim(html);
  const auto is_only = [html](std::string_view open, std::string_view close) {
    return html.starts_with(open) && html.ends_with(close) &&
           html.find(close) == html.size() - close.size();
  };
  return is_only("<!--", "-->") || is_only("<script", "</script>") || is_only("<style", "</style>");
}

}  // namespace assay
