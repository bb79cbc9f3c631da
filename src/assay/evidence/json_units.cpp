#include "assay/evidence/json_units.h"

#include <nlohmann/json.hpp>
#include <string>

#include "assay/text/mapped_text.h"
#include "assay/text/scan.h"
#include "assay/text/sentences.h"
#include "assay/text/unicode.h"

namespace assay {
namespace {

// A small object is read as one, like a row of a table: opening hours, or a value with its unit.
constexpr std::size_t longest_row = 300;
// Every value repeats its key. A unit this long is cut from the source, so no word is lost.
constexpr std::size_t longest_key = 800;
// Each named level passes over all that it holds.
constexpr std::size_t deepest_named = 200;
const scan::WordSet naming_keys("company name title year");

// "outdoorSeating" and "outdoor_seating" become "outdoor seating".
std::string key_as_words(std::string_view key) {
  std::string words;
  for (std::size_t i = 0; i < key.size(); ++i) {
    const bool starts_word = i > 0 && i + 2 < key.size() && scan::is_lower(key[i - 1]) &&
                             scan::is_upper(key[i]) && scan::is_lower(key[i + 1]);
    if (starts_word) words += ' ';
    words += key[i] == '_' ? ' ' : key[i];
  }
  return scan::ascii_lower(words);
}

// Walks JSON that is known to be valid. The parser of the library does not tell where values lie.
class Walker {
 public:
  explicit Walker(std::string_view text) : text_(text) {}

  std::vector<Unit> walk() {
    while (at_ < text_.size()) {
      const char next = text_[at_];
      if (next == '{' || next == '[') {
        open();
      } else if (next == '}' || next == ']') {
        close();
      } else if (next == '"') {
        read_string();
      } else if (scan::is_alnum(next) || next == '-') {
        read_literal();
      } else {
        ++at_;
      }
    }
    return std::move(units_);
  }

 private:
  struct Level {
    std::string key;  // of the value being read; empty in an array
    std::size_t key_begin = 0;
    std::size_t first_unit = 0;
    std::size_t paragraph = 0;
    std::optional<std::size_t> name;
    bool is_flat = true;  // it holds no object, array or text of several sentences
    std::string row;      // its values, each after its own key alone
  };

  void open() {
    if (!levels_.empty()) levels_.back().is_flat = false;
    levels_.push_back({.first_unit = units_.size(), .paragraph = at_});
    ++at_;
  }

  void close() {
    Level level = std::move(levels_.back());
    levels_.pop_back();
    const bool is_object = text_[at_++] == '}';
    const bool is_entry = is_object && !levels_.empty() && text_[levels_.back().paragraph] == '[';
    if (level.first_unit == units_.size()) return;
    if (is_object && level.is_flat && level.row.size() <= longest_row && !levels_.empty()) {
      units_.resize(level.first_unit);
      units_.push_back({.kind = is_entry ? UnitKind::table_row : UnitKind::sentence,
                        .span = {level.paragraph, at_},
                        .text = label() + level.row,
                        .paragraph = levels_.back().paragraph});
      return;
    }
    if (levels_.size() >= deepest_named) return;
    for (std::size_t i = level.first_unit; level.name && i < units_.size(); ++i) {
      if (i != level.name && !units_[i].heading) units_[i].heading = level.name;
    }
  }

  // The nearest keys above a value. More would only thin out the words that matter.
  std::string label() const {
    constexpr std::size_t nearest_levels = 3;
    std::string label;
    for (std::size_t i = levels_.size() - std::min(levels_.size(), nearest_levels);
         i < levels_.size(); ++i) {
      if (!levels_[i].key.empty()) label += (label.empty() ? "" : ", ") + levels_[i].key;
    }
    if (label.empty()) return label;
    if (label[0] >= 'a' && label[0] <= 'z') label[0] -= 'a' - 'A';
    return label + ": ";
  }

  void add_value(const std::string& value, Span span) {
    Level& level = levels_.back();
    if (!level.key.empty()) span.begin = level.key_begin;
    if (!level.name && naming_keys.has(level.key)) level.name = units_.size();
    if (level.row.size() <= longest_row)
      level.row += (level.row.empty() ? "" : "; ") + level.key + ": " + value;
    units_.push_back({.span = span, .text = label() + value, .paragraph = level.paragraph});
  }

  void read_literal() {
    const Span span{at_, text_.find_first_of(",]} \t\r\n", at_)};
    at_ = span.end;
    std::string_view value = span.of(text_);
    if (value == "null") return;
    if (value == "true") value = "yes";
    if (value == "false") value = "no";
    add_value(std::string(value), span);
  }

  MappedText decode_string() {
    MappedText decoded;
    for (++at_; text_[at_] != '"';) {
      Span piece{at_, text_.find_first_of("\\\"", at_)};
      if (piece.size() > 0) {
        decoded.append(piece.of(text_), piece);
      } else {
        // A whole run of escapes, so that both halves of a surrogate pair are in it.
        while (text_[piece.end] == '\\') piece.end += text_[piece.end + 1] == 'u' ? 6 : 2;
        const auto quoted = '"' + std::string(piece.of(text_)) + '"';
        decoded.append(nlohmann::json::parse(quoted).get<std::string>(), piece);
      }
      at_ = piece.end;
    }
    ++at_;
    return decoded;
  }

  void read_string() {
    const std::size_t begin = at_;
    const MappedText value = decode_string();
    if (text_[scan::skip(text_, at_, scan::is_space)] == ':') {
      const std::string_view key = std::string_view(value.text()).substr(0, longest_key);
      levels_.back().key = key_as_words(key.substr(0, valid_utf8_prefix(key)));
      levels_.back().key_begin = begin;
      return;
    }
    const std::vector<Span> sentences = split_sentences(value.text());
    if (sentences.size() == 1) {
      add_value(scan::on_one_line(value.text()), {begin, at_});
      return;
    }
    if (!sentences.empty()) levels_.back().is_flat = false;
    for (const Span& sentence : sentences) {
      const std::string words = scan::on_one_line(sentence.of(value.text()));
      units_.push_back({.span = value.source_of(sentence),
                        .text = &sentence == sentences.data() ? label() + words : words,
                        .paragraph = begin});
    }
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::vector<Level> levels_;
  std::vector<Unit> units_;
};

}  // namespace

std::optional<std::vector<Unit>> read_json_units(std::string_view text) {
  const std::string_view trimmed = scan::trim(text);
  if (!trimmed.starts_with('{') && !trimmed.starts_with('[')) return std::nullopt;
  // The parser would take a NUL for the end of the text.
  if (text.find('\0') != std::string_view::npos || !nlohmann::json::accept(text))
    return std::nullopt;
  return Walker(text).walk();
}

}  // namespace assay
