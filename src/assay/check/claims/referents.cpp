#include "assay/check/claims/referents.h"

#include <algorithm>
#include <ranges>

#include "assay/check/claims/grammar.h"
#include "assay/check/claims/statement.h"
#include "assay/text/pattern.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

using namespace scan;

const Pattern pronoun("(?:he|she|it|they|his|her|its|their)(?=[ ,]|'(?:s|re|ve|d|ll) )");
const WordSet possessives("his her its their");
const WordSet place_words("in at near across inside the");

// An "it" that stands for nothing: "It is hard to say", "It seems that".
const Pattern empty_it(
    "it(?:'s| is| was| can be| may be| would be| has been)(?: not)?(?: \\w{2,12}ly| also| very)? "
    "(?!used|designed|made|built|open|close|related|known|said|believed|thought|due|next|home|"
    "similar|moved|sold|given)"
    "\\w{2,15} (?:to|whether|if|how)\\b|it(?:'s| is| was)(?: \\w{2,15}){1,2} that\\b|"
    "it (?:is time|(?:is|may be|might be) worth|seems|appears|turns "
    "out|depends|takes|took|rain|snow)");

const Pattern human_deed(
    " (?:also )?(?:was born|died|said|says|told|wrote|married|studied|discovered|invented|"
    "graduated|founded|painted|composed|directed|moved|worked|lived|won)\\b");
const Pattern role(
    "(?:the|a|an) .{0,30}\\b(?:man|woman|boy|girl|mother|father|king|queen|judge|suspect|victim|"
    "author|president|minister|officer|driver|doctor|teacher|reviewer|customer|owner|player|"
    "actor|actress|singer|patient|student|chief|director)$");
const Pattern institution(
    "^(?!(?:president|mrs?|ms|dr|prof|professor)\\b).{0,60}\\b(?:university|college|institute|"
    "company|inc|ltd|corp|prize|award|tower|river|street|"
    "city|park|museum|school|bank|hotel|restaurant|cafe|states|kingdom|war|party|church)\\b");
// One of these is often "they".
const Pattern group(
    "\\b(?:restaurant|cafe|bar|shop|store|business|establishment|company|firm|team|band|group|"
    "family|couple|government|agency|club)$");
// A name before one of these is no topic: "Describe the shop in the JSON format".
const Pattern form_of_text(" (?:format|style|data|file|markup)\\b");
const Pattern conditional("(?:if|when|while|because|although|once|unless) ");
const Pattern asked_about(
    "(?:^(?:what|who) (?:is|are|was|were)|\\babout|^describe|^explain) ((?:[^ ?.,:]{1,30} "
    "?){1,5})[?.]?$");

bool is_one_name(std::string_view phrase) {
  const std::vector<Span> names = names_in(phrase);
  return names.size() == 1 && names[0].size() == phrase.size();
}

bool is_plural(std::string_view phrase) {
  static const Pattern plural("(?:(?<!s|u|')s|people|children|men|police)$| and ");
  return plural.occurs_in(phrase.substr(0, phrase.find(" of ")));
}

// "The tower" in the middle of a sentence is "the tower".
std::string in_mid_sentence(std::string phrase) {
  if (is_determiner(word_at(phrase, 0)) && phrase[0] <= 'Z') phrase[0] += 'a' - 'A';
  return phrase;
}

std::string with_referent(std::string_view sentence, Span word, const std::string& referent) {
  std::string name = word.begin == 0 ? capitalised(referent) : in_mid_sentence(referent);
  if (possessives.has(word.of(sentence))) name += name.ends_with('s') ? "'" : "'s";
  std::string predicate(sentence.substr(word.end));
  static const Pattern short_are("'re ");
  static const Pattern short_has("'s (?=been|got|had)");
  static const Pattern short_is("'s ");
  static const Pattern short_have("'ve ");
  for (const auto& [form, verb] : {std::pair{&short_are, " are "},
                                   {&short_has, " has "},
                                   {&short_is, " is "},
                                   {&short_have, " have "}}) {
    if (const std::size_t size = form->prefix_of(predicate)) predicate.replace(0, size, verb);
  }
  const bool changes_number = ascii_lower(word.of(sentence)) == "they" && !is_plural(referent);
  return std::string(sentence.substr(0, word.begin)) + name +
         (changes_number ? in_singular(predicate) : predicate);
}

}  // namespace

void Referents::note_person(std::string_view name, bool first_choice) {
  constexpr std::size_t most_people = 16;
  // "Curie" is the "Marie Curie" from before.
  const auto known = std::ranges::find_if(people_, [&](const Person& person) {
    return person.name == name || person.name.ends_with(" " + std::string(name)) ||
           person.name.starts_with(std::string(name) + " ");
  });
  if (known != people_.end()) {
    if (first_choice) std::rotate(people_.begin(), known, known + 1);
    return;
  }
  if (people_.size() == most_people) people_.pop_back();
  people_.insert(first_choice ? people_.begin() : people_.end(), {std::string(name)});
}

void Referents::note_names(std::string_view sentence, bool as_topic) {
  const std::vector<Span> names = names_in(sentence);
  for (const Span span : names | std::views::reverse) {
    if (form_of_text.opens(sentence.substr(span.end))) continue;
    const std::string_view name = span.of(sentence);
    const std::string_view before =
        word_before(sentence, skip_back(sentence, span.begin, is_space));
    const bool is_full = name.find(' ') != std::string_view::npos;
    if (place_words.has(before) || institution.occurs_in(name)) {
      places_.emplace(name);
    } else if (as_topic || is_full || before == "by") {
      note_person(name, as_topic);
    }
    if (as_topic) subject_ = (ascii_lower(before) == "the" ? "the " : "") + std::string(name);
  }
}

void Referents::note_topic(std::string_view text) {
  static const Pattern unspaced_topic(
      "^(?:请问|请介绍一下|介绍一下)?([^，。？谁什哪何]{2,12}?)(?:是|在|于|出生|的|は|について)");
  note_names(text, /*as_topic=*/true);
  const auto topic = asked_about.find(text, 1);
  if (topic && !has_verb(topic->of(text))) subject_ = trim(topic->of(text));
  group_ = subject_;
  if (!is_unspaced(char_at(text, 0).code)) return;
  if (const auto name = unspaced_topic.find(text, 1)) unspaced_subject_ = name->of(text);
}

void Referents::note_sentence(std::string_view sentence) {
  note_names(sentence, /*as_topic=*/false);
  const std::string_view subject = subject_of(sentence);
  subject_ = subject;
  if (subject.empty()) return;
  const std::string_view predicate = sentence.substr(sentence.find(subject) + subject.size());
  const bool is_name = is_one_name(subject) && !places_.contains(subject);
  if (is_plural(subject) || group.occurs_in(subject) || (is_name && !human_deed.opens(predicate)))
    group_ = subject;
  if (!is_name && !role.opens(subject)) return;
  note_person(subject, /*first_choice=*/true);
  if (!is_name || people_.front().gender != 0 || human_deed.opens(predicate)) subject_.clear();
}

std::string Referents::person_for(char gender) {
  const auto person = std::ranges::find_if(people_, [&](const Person& candidate) {
    return candidate.gender == 0 || candidate.gender == gender;
  });
  if (person == people_.end()) return "";
  person->gender = gender;
  std::rotate(people_.begin(), person, person + 1);
  return people_.front().name;
}

std::string Referents::resolve_unspaced(std::string_view sentence) {
  static const Pattern unspaced_pronoun("[他她它](?!们)|(?:彼女|彼|それ)(?=[はがの])");
  static const Pattern subject("^([^，。、\\d]{2,12}?)(?:是|于|出生|位于|在|は)");
  if (const std::size_t size = unspaced_pronoun.prefix_of(sentence)) {
    if (!unspaced_subject_.empty()) return unspaced_subject_ + std::string(sentence.substr(size));
  } else if (const auto name = subject.find(sentence, 1)) {
    unspaced_subject_ = name->of(sentence);
  }
  return std::string(sentence);
}

std::string Referents::resolve(std::string_view sentence) {
  if (is_unspaced(char_at(sentence, 0).code)) return resolve_unspaced(sentence);
  const std::size_t begin = main_clause_start(sentence);
  const Span span{begin, begin + pronoun.prefix_of(sentence.substr(begin))};
  if (span.size() == 0) {
    note_sentence(sentence);
    return std::string(sentence);
  }
  // In "When Curie came, she was poor" the sentence names its own subject.
  const bool names_its_own = has_verb(sentence.substr(0, begin)) || conditional.opens(sentence);
  const std::string word = ascii_lower(span.of(sentence));
  std::string referent = word.starts_with("the") ? group_ : subject_;
  if (word == "he" || word == "his" || word == "she" || word == "her") {
    referent = person_for(word == "he" || word == "his" ? 'm' : 'f');
    subject_.clear();
    if (group_ == referent) group_.clear();
  }
  note_names(sentence, /*as_topic=*/false);
  if (referent.empty() || names_its_own || empty_it.opens(sentence.substr(begin))) {
    return std::string(sentence);
  }
  return with_referent(sentence, span, referent);
}

}  // namespace assay
