#include "assay/text/language.h"

#include <assay_bridge.h>
#include <unicode/locid.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <vector>

#include "assay/text/scan.h"

namespace assay {
namespace {

constexpr std::size_t telling_bytes = 4000;

struct CommonWords {
  const char* code;
  scan::WordSet words;
};

// Letter statistics need a few sentences, and these tell a language from one. A usual English word
// may stand in another list only if it is in the first too.
const auto& common_words() {
  static const auto lists = std::to_array<CommonWords>({
      {"en", scan::WordSet("about after and are be been but by can could did does for from had has "
                           "have he her his how into is it its may more not of on or our she "
                           "should than that the their there these they this to was we were what "
                           "when which who will with would you your")},
      {"de",
       scan::WordSet(
           "als auch auf aus bei das dem den der des ein eine einem einen einer er "
           "es für gibt haben hatte im ist liegt nach nicht sich sie sind starb steht was will "
           "über und von werden wird wurde wurden zu zum zur")},
      {"fr", scan::WordSet("à au aux avec ce cette dans de des du elle en est été était et il la "
                           "le les né ont par pas que qui se sont sur un une")},
      {"es", scan::WordSet("al como con de del el en es está fue la las los más murió nació para "
                           "por que se su sus tiene un una y")},
      {"it", scan::WordSet("alla che con da dei del della di è gli il la le nata nato nel nella "
                           "si sono stata stato un una")},
      {"pt", scan::WordSet("ao com da das de dos é em está foi mais na não nasceu os para pela "
                           "pelo por que são se tem um uma")},
      {"nl",
       scan::WordSet(
           "aan bij dat had is of was we de een en geboren heeft het hij naar niet ook op te uit "
           "van voor werd wordt ze zijn")},
      {"sv", scan::WordSet("är att av det en ett föddes för från har inte med och på som var")},
      {"da", scan::WordSet("af blev det en er et fra har ikke med og på som til var")},
      {"pl", scan::WordSet("był była dla jest na nie od oraz przez roku się są w z że")},
      {"cs", scan::WordSet("byl byla jako je jsou na roce se že")},
      {"fi", scan::WordSet("ei että hän ja joka myös oli on ovat vuonna")},
      {"tr", scan::WordSet("bir bu da de için ile olan olarak yılında")},
      {"id", scan::WordSet("adalah dan dari dengan di ini itu pada tahun tidak untuk yang")},
      {"vi", scan::WordSet("các có của được không là một năm ở trong và")},
  });
  return lists;
}

bool is_latin(char32_t code) {
  UErrorCode status = U_ZERO_ERROR;
  return uscript_getScript(static_cast<UChar32>(code), &status) == USCRIPT_LATIN;
}

struct Words {
  std::vector<std::string_view> latin;  // without names
  double names = 0;
  std::string others;
  double other_count = 0;
};

bool is_in_address(std::string_view text, Span word) {
  return scan::is_one_of(scan::char_before(text, word.begin).code, U"./@_=") ||
         scan::is_one_of(scan::char_at(text, word.end).code, U"/@_=");
}

// "Neuilly-sur-Seine".
bool is_within_name(std::string_view text, Span word) {
  return scan::char_before(text, word.begin).code == '-' &&
         scan::char_at(text, word.end).code == '-' &&
         scan::is_upper(scan::char_at(text, word.end + 1).code);
}

Words words_of(std::string_view text) {
  Words words;
  for (std::size_t at = 0; at < std::min(text.size(), telling_bytes);) {
    const scan::Char first = scan::char_at(text, at);
    const std::size_t begin = at;
    at += first.size;
    if (!scan::is_letter(first.code)) continue;
    if (scan::is_unspaced(first.code)) {
      words.others += text.substr(begin, first.size);
      words.other_count += 0.5;
      continue;
    }
    at = scan::skip(
        text, at, [](char32_t code) { return scan::is_letter(code) && !scan::is_unspaced(code); });
    const std::string_view word = Span{begin, at}.of(text);
    if (!is_latin(first.code)) {
      words.others.append(word) += ' ';
      if (word.size() > first.size) ++words.other_count;  // one Greek letter is a symbol
    } else if (is_in_address(text, {begin, at}) || is_within_name(text, {begin, at})) {
      continue;
    } else if (scan::is_lower(first.code) || (begin == 0 && word.size() > 1)) {
      words.latin.push_back(word);
    } else {
      ++words.names;
    }
  }
  return words;
}

bool is_garbled(std::string_view text) {
  constexpr std::string_view replacement = "\uFFFD";
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(replacement, at)) != std::string_view::npos; ++at)
    ++count;
  return 10 * count * replacement.size() > text.size();
}

Language language_with(const std::string& code) {
  const icu::Locale locale = icu::Locale::createCanonical(code == "cmn" ? "zh" : code.c_str());
  icu::UnicodeString name;
  Language language{locale.getLanguage()};
  locale.getDisplayLanguage(icu::Locale::getEnglish(), name).toUTF8String(language.name);
  return language;
}

std::optional<Language> by_letters(std::string_view text, bool only_if_sure) {
  std::string code;
  const bool is_sure = bridge_language(bridged(text), into_string(code));
  if (code.empty() || (only_if_sure && !is_sure)) return std::nullopt;
  return language_with(code);
}

std::optional<Language> of_latin(const std::vector<std::string_view>& words) {
  // They occur in names, whatever the language around them.
  static const scan::WordSet particles(
      "al da das de del della den der des di dos du el la le van von y");
  const auto count = [&](const auto& test) { return std::ranges::count_if(words, test); };
  const scan::WordSet& english = common_words().front().words;
  const CommonWords& rival = *std::ranges::max_element(
      common_words() | std::views::drop(1), {}, [&](const CommonWords& list) {
        return count(
            [&](std::string_view word) { return list.words.has(word) && !english.has(word); });
      });
  const auto of_rival =
      count([&](auto word) { return rival.words.has(word) && !english.has(word); });
  const auto of_english = count([&](auto word) { return english.has(word); });
  const auto only_english =
      count([&](auto word) { return english.has(word) && !rival.words.has(word); });
  // The first word has a capital in any case, and may be part of a name.
  const bool has_own_word = count([&](std::string_view word) {
                              return rival.words.has(word) && !english.has(word) &&
                                     !particles.has(word) && word.begin() != words[0].begin();
                            }) > 0;
  if (of_english > 0 && (!has_own_word || 3 * only_english >= of_rival)) return language_with("en");

  std::string text;
  for (const std::string_view word : words) text.append(word) += ' ';
  const bool has_accents = std::ranges::any_of(text, [](unsigned char byte) { return byte > 127; });
  const bool is_rival = has_own_word ? words.size() <= 5 || has_accents ||
                                           (of_rival >= 2 && 8 * of_rival >= std::ssize(words))
                                     : has_accents && of_rival > 0 && rival.words.has(words[0]);
  if (!is_rival && (!has_accents || words.size() < 4)) return std::nullopt;
  if (auto sure = by_letters(text, /*only_if_sure=*/true)) return sure;
  return is_rival ? std::optional(language_with(rival.code)) : std::nullopt;
}

}  // namespace

std::optional<Language> language_of(std::string_view text) {
  const Words words = words_of(text);
  if (is_garbled(text.substr(0, telling_bytes))) return std::nullopt;
  std::optional<Language> latin = of_latin(words.latin);
  // English often gives a name in its own script.
  const double weight = latin && latin->code == "en" ? 3 : 1;
  if (words.other_count > weight * static_cast<double>(words.latin.size()) + words.names / 2)
    return by_letters(words.others, /*only_if_sure=*/false);
  return latin;
}

std::optional<std::string> language_code(const std::string& tag) {
  const Language language = language_with(tag);
  if (language.code.empty() || language.name == language.code) return std::nullopt;
  return language.code;
}

}  // namespace assay
