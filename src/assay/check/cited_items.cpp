#include "assay/check/cited_items.h"

#include <algorithm>

#include "assay/base/error.h"
#include "assay/io/ascii.h"
#include "assay/text/pattern.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

bool is_chat_turn(const Document& item) { return item.source.starts_with("messages["); }

// The parts that follow "[1]", "passage 2:" and so on at the start of a line, counted from 1.
void add_sections(const Document& item, std::map<std::size_t, Document>& sections) {
  static const Pattern label(
      R"([ \t#*]{0,8}(?:\[(?:[a-z]{3,8} ?)?\d{1,3}\]|(?:passage|source|document|doc|context|snippet|chunk) ?\[?\d{1,3}\]?\**[:.(\r\n ]))");
  constexpr std::size_t label_bytes = 32;
  const std::string_view text = item.text;
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at < text.size(); at = std::min(text.find('\n', at), text.size()) + 1) {
    const std::string_view opening = text.substr(at, label.prefix_of(text.substr(at, label_bytes)));
    const std::size_t digits = std::min(opening.find_first_of("0123456789"), opening.size());
    const Span number{digits, scan::skip(opening, digits, scan::is_digit)};
    if (ascii::parse<std::size_t>(number.of(opening)) == sections.size() + starts.size() + 1)
      starts.push_back(at);
  }
  Place place = item.start.after(text.substr(0, starts.empty() ? 0 : starts[0]));
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const std::string_view part =
        Span{starts[i], i + 1 < starts.size() ? starts[i + 1] : text.size()}.of(text);
    sections.emplace(
        sections.size() + 1,
        Document{
            .source = item.source, .title = item.title, .text = std::string(part), .start = place});
    place = place.after(part);
  }
}

// "1, 3-5" gives 1, 3, 4 and 5.
std::vector<std::size_t> numbers_in(std::string_view text) {
  constexpr std::size_t longest_range = 20;
  std::vector<std::size_t> numbers;
  const auto is_other = [](char32_t code) { return !scan::is_digit(code); };
  for (std::size_t end = 0, at = 0; (at = scan::skip(text, end, is_other)) < text.size();) {
    const std::string_view gap = scan::trim(Span{end, at}.of(text));
    end = scan::skip(text, at, scan::is_digit);
    const std::size_t number = ascii::parse<std::size_t>(Span{at, end}.of(text)).value_or(0);
    if (!numbers.empty() && (gap == "-" || gap == "–" || gap == "to") &&
        number <= numbers.back() + longest_range) {
      while (numbers.back() + 1 < number) numbers.push_back(numbers.back() + 1);
    }
    numbers.push_back(number);
  }
  return numbers;
}

std::string_view inside_of(std::string_view mark) {
  const auto is_frame = [](char32_t code) { return scan::is_one_of(code, U"[]()【】（）^: "); };
  mark.remove_prefix(scan::skip(mark, 0, is_frame));
  return mark.substr(0, scan::skip_back(mark, mark.size(), is_frame));
}

}  // namespace

CitedItems::CitedItems(const Record& record) {
  if (!record.context) return;
  const std::vector<Document>& items = *record.context;
  const bool is_chat = !items.empty() && is_chat_turn(items.front());
  if (is_chat || items.size() == 1) {
    for (const Document& item : items) add_sections(item, sections_);
  }
  // The turns of a chat are not what its marks count.
  if (!is_chat || !sections_.empty()) items_ = &items;
}

const Document* CitedItems::named(std::string_view name) const {
  const auto item = std::ranges::find_if(*items_, [&](const Document& next) {
    return next.source == name ||
           (!next.title.empty() && next.title == name && !scan::is_digit(name.front()));
  });
  return item == items_->end() ? nullptr : &*item;
}

const Document* CitedItems::numbered(std::size_t number) const {
  if (sections_.size() > 1 || (!sections_.empty() && is_chat_turn(items_->front()))) {
    const auto section = sections_.find(number);
    return section == sections_.end() ? nullptr : &section->second;
  }
  if (const Document* item = named(std::to_string(number))) return item;
  // Ids that count the items leave a gap where one is missing. Others are just names.
  const auto counts = [&](const Document& item) {
    return ascii::parse<std::size_t>(item.source).value_or(items_->size() + 1) <= items_->size();
  };
  const auto is_counted = [&](const Document& item) { return !is_chat_turn(item); };
  const std::size_t count = std::ranges::count_if(*items_, is_counted);
  return number < 1 || number > count || std::ranges::any_of(*items_, counts)
             ? nullptr
             : &(*items_)[number - 1];
}

std::vector<CitedItems::Target> CitedItems::targets_of(std::string_view mark) const {
  static const Pattern not_item_numbers(R"(†|\bsteps?\b)");
  if (!items_) return {};
  std::string_view inside = inside_of(mark);
  const std::size_t colon = inside.find(':');
  const std::string_view name =
      colon == std::string_view::npos ? inside : scan::trim(inside.substr(colon + 1));
  const bool is_number = ascii::parse<std::size_t>(name).has_value();
  if (const Document* item = is_number ? nullptr : named(name)) return {{std::string(mark), item}};
  if (colon != std::string_view::npos && !is_number) return {};

  if (const auto rest = not_item_numbers.find(inside)) inside = inside.substr(0, rest->begin);
  const std::vector<std::size_t> numbers = numbers_in(inside);
  std::vector<Target> targets;
  targets.reserve(numbers.size());
  for (const std::size_t number : numbers) {
    targets.push_back(
        {numbers.size() == 1 ? std::string(mark) : fmt::format("[{}]", number), numbered(number)});
  }
  return targets;
}

std::vector<std::string> CitedItems::id_marks_in(std::string_view text) const {
  std::vector<std::string> marks;
  if (!items_ || text.find('[') == std::string_view::npos) return marks;
  for (const Document& item : *items_) {
    std::string mark = "[" + item.source + "]";
    if (!ascii::parse<std::size_t>(item.source) && text.find(mark) != std::string_view::npos)
      marks.push_back(std::move(mark));
  }
  return marks;
}

}  // namespace assay
