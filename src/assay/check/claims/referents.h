#pragma once

#include <deque>
#include <set>
#include <string>
#include <string_view>

namespace assay {

// Follows who and what a text speaks of, to name the pronoun that opens a main clause.
class Referents {
 public:
  // A question, an order, a heading or a title, which only names what comes next.
  void note_topic(std::string_view text);

  // `sentence` with its subject named. A pronoun with no fitting referent stays.
  std::string resolve(std::string_view sentence);

 private:
  struct Person {
    std::string name;
    char gender = 0;  // 'm' or 'f', once a pronoun has shown it
  };

  void note_sentence(std::string_view sentence);
  void note_names(std::string_view sentence, bool as_topic);
  void note_person(std::string_view name, bool first_choice);
  std::string person_for(char gender);
  std::string resolve_unspaced(std::string_view sentence);

  std::deque<Person> people_;  // the likeliest first
  std::set<std::string, std::less<>> places_;
  std::string subject_;  // the last, unless it was a person
  std::string group_;    // the last that could be "they"
  std::string unspaced_subject_;
};

}  // namespace assay
