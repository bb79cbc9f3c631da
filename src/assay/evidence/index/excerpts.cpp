#include "assay/evidence/index/excerpts.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>
#include <utility>

#include "assay/base/error.h"
#include "assay/base/hash.h"
#include "assay/evidence/passages.h"

namespace assay {
namespace {

using nlohmann::json;

// About the 256 tokens that small embedding models read.
constexpr std::size_t longest_excerpt = 1200;

// Splitting into sentences is most of the work, and a short text can wait until it is found.
bool is_one_excerpt(const Document& document) {
  const std::string& text = document.text;
  return text.size() <= longest_excerpt && document.units.empty() &&
         text.find('\f') == std::string::npos && !text.starts_with('{') && !text.starts_with('[');
}

std::size_t bytes_of(const Passage& passage) {
  return std::max(passage.text.size(), passage.span.size()) + 1;
}

bool starts_part(const std::vector<Passage>& passages, std::size_t i) {
  const auto is_heading = [&](std::size_t at) { return passages[at].kind == UnitKind::heading; };
  const bool heads_table = i + 1 < passages.size() && passages[i + 1].kind == UnitKind::table_row;
  return passages[i].place.page != passages[i - 1].place.page ||
         (is_heading(i) && !is_heading(i - 1) && !heads_table);
}

// Of the excerpt that starts at `begin`. Those of one part are about equally long.
std::size_t end_of_excerpt(const std::vector<Passage>& passages, std::size_t begin) {
  std::size_t ahead = bytes_of(passages[begin]);
  std::size_t limit = begin + 1;
  for (; limit < passages.size() && !starts_part(passages, limit) && ahead < 4 * longest_excerpt;
       ++limit) {
    ahead += bytes_of(passages[limit]);
  }
  const std::size_t share = ahead / (1 + (ahead - 1) / longest_excerpt);
  std::size_t bytes = bytes_of(passages[begin]);
  std::size_t end = begin + 1;
  for (; end < limit && bytes < share && bytes + bytes_of(passages[end]) <= longest_excerpt;
       ++end) {
    const bool starts_paragraph = passages[end].paragraph != passages[end - 1].paragraph;
    if (starts_paragraph && ahead > longest_excerpt && 2 * bytes > longest_excerpt) break;
    bytes += bytes_of(passages[end]);
  }
  return end;
}

Document excerpt_of(const Document& document, const std::vector<Passage>& passages, Span run) {
  const Span span{passages[run.begin].span.begin, passages[run.end - 1].span.end};
  Document excerpt{.source = document.source,
                   .title = document.title,
                   .text = std::string(span.of(document.text)),
                   .start = passages[run.begin].place,
                   .aliases = document.aliases};
  const auto inside = [&](std::optional<std::size_t> index) {
    return index && *index >= run.begin && *index < run.end ? std::optional(*index - run.begin)
                                                            : std::nullopt;
  };
  std::vector<std::size_t> above = headings_above(passages, run.begin);
  if (const auto lead_in = passages[run.begin].lead_in) above.insert(above.begin(), *lead_in);
  for (const std::size_t index : above | std::views::reverse) {
    const std::string& text = passages[index].text;
    if (inside(index) || document.title.find(text) != std::string::npos) continue;
    excerpt.section += (excerpt.section.empty() ? "" : ". ") + text;
  }
  for (std::size_t i = run.begin; i < run.end; ++i) {
    const Passage& passage = passages[i];
    excerpt.units.push_back(
        {.kind = passage.kind,
         .span = {passage.span.begin - span.begin, passage.span.end - span.begin},
         .text = passage.text,
         .paragraph = passage.paragraph,
         .heading = inside(passage.heading),
         .lead_in = inside(passage.lead_in)});
  }
  return excerpt;
}

// Most units are their span, word for word, and then their text is null.
json pack_unit(const Unit& unit, std::string_view text) {
  const auto link = [](std::optional<std::size_t> index) { return index ? json(*index) : json(); };
  return {unit.kind,
          unit.span.begin,
          unit.span.end,
          unit.paragraph,
          link(unit.heading),
          link(unit.lead_in),
          unit.text == unit.span.of(text) ? json() : json(unit.text)};
}

Unit unpack_unit(const json& fields, std::string_view text, std::size_t unit_count) {
  const auto link = [&](std::size_t at) {
    const json& index = fields.at(at);
    return index.is_null() || index >= unit_count ? std::nullopt
                                                  : std::optional(index.get<std::size_t>());
  };
  const Span span{fields.at(1), fields.at(2)};
  return {
      .kind = fields.at(0),
      .span = span,
      .text = fields.at(6).is_null() ? std::string(span.of(text)) : fields.at(6).get<std::string>(),
      .paragraph = fields.at(3),
      .heading = link(4),
      .lead_in = link(5)};
}

}  // namespace

std::vector<Document> cut_into_excerpts(Document document) {
  std::vector<Document> excerpts;
  if (is_one_excerpt(document)) {
    excerpts.push_back(std::move(document));
    return excerpts;
  }
  const std::vector<Passage> passages = passages_of(document);
  for (Span run; run.end < passages.size();) {
    run = {run.end, end_of_excerpt(passages, run.end)};
    excerpts.push_back(excerpt_of(document, passages, run));
  }
  return excerpts;
}

std::string readable_text(const Document& excerpt) {
  std::string text;
  for (const std::string* above : {&excerpt.title, &excerpt.section}) {
    if (!above->empty()) text += *above + ". ";
  }
  if (excerpt.units.empty()) return text + excerpt.text;
  for (const Unit& unit : excerpt.units) text += unit.text + " ";
  return text;
}

std::string pack_excerpt(const Document& excerpt) {
  json units = json::array();
  for (const Unit& unit : excerpt.units) units.push_back(pack_unit(unit, excerpt.text));
  const Place& start = excerpt.start;
  std::string bytes;
  json::to_msgpack({excerpt.source, excerpt.title, excerpt.text, start.code_point, start.line,
                    start.page, excerpt.section, std::move(units)},
                   bytes);
  return bytes;
}

Document unpack_excerpt(std::string_view bytes) {
  try {
    const json fields = json::from_msgpack(bytes);
    Document excerpt{.source = fields.at(0),
                     .title = fields.at(1),
                     .text = fields.at(2),
                     .start = {fields.at(3), fields.at(4), fields.at(5)},
                     .section = fields.at(6)};
    for (const json& unit : fields.at(7))
      excerpt.units.push_back(unpack_unit(unit, excerpt.text, fields[7].size()));
    return excerpt;
  } catch (const std::exception&) {
    throw Error("a passage in the index is damaged; delete the index and add its files again");
  }
}

std::uint64_t tag::file(std::string_view path) { return hash64(path, 1); }
std::uint64_t tag::source(std::string_view name) { return hash64(name, 2); }
std::uint64_t tag::title(std::string_view key) { return hash64(key, 3); }
std::uint64_t tag::content(std::string_view readable_text) {
  return hash64(readable_text, 4) >> 1U;
}

std::uint64_t tag::version(const Document& document, std::uint64_t file) {
  return hash64(document.text, hash64(document.title, hash64(document.source, file)));
}

}  // namespace assay
