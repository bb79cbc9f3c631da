#include "assay/data/knowledge.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "assay/check/claims/grammar.h"
#include "assay/data/corpus.h"
#include "assay/io/input/answer_key.h"
#include "assay/judge/answer_words.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

constexpr std::size_t longest_title = 8;

// "Paris (film)" answers to "Paris".
std::string short_key(const std::string& title) {
  return wording_of(title.substr(0, title.find(" (")));
}

// A lone word counts only as a name, or Wikipedia would have a page for each.
std::set<std::string> keys_in(std::string_view question) {
  const std::vector<Span> words = words_of(question);
  std::set<std::string> keys;
  for (std::size_t first = 0; first < words.size(); ++first) {
    for (std::size_t last = first; last < std::min(words.size(), first + longest_title); ++last) {
      std::string_view run = Span{words[first].begin, words[last].end}.of(question);
      for (const std::string_view ending : {"'s", "’s"}) {
        if (run.ends_with(ending)) run.remove_suffix(ending.size());
      }
      if (last > first ? content_terms(run).size() > 1 : first > 0 && is_capitalised(run))
        keys.insert(wording_of(run));
    }
  }
  return keys;
}

struct Question {
  std::vector<Words> answers;
  std::vector<std::size_t> documents;
  bool is_answered = false;  // by one of them
};

class Linker {
 public:
  explicit Linker(const Rows& rows) : questions(rows.size()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Record record = query_of(rows[i]);
      const std::vector<std::string> answers = answer_key_of(record, {}).answers;
      for (const std::string& answer : answers) questions[i].answers.push_back(words_in(answer));
      for (const std::string& titles : record.titles) {
        by_title_[wording_of(titles)].insert(i);
        for (const auto title : std::views::split(titles, ';'))
          by_title_[wording_of({title.begin(), title.end()})].insert(i);
      }
      if (!record.titles.empty()) continue;
      for (const std::string& key : keys_in(record.prompt)) by_mention_[key].insert(i);
      for (const std::string& answer : answers) by_title_[wording_of(answer)].insert(i);
    }
  }

  void add(Document document) {
    std::set<std::size_t> linked;
    for (const auto& [askers, key] : {std::pair{&by_title_, wording_of(document.title)},
                                      {&by_mention_, short_key(document.title)}}) {
      if (const auto found = askers->find(key); found != askers->end() && !key.empty())
        linked.insert(found->second.begin(), found->second.end());
    }
    if (linked.empty()) return;
    const Words said = words_in(document.title + ". " + document.text);
    const auto is_said = [&](const Words& answer) { return !find_answer(said, answer).empty(); };
    for (const std::size_t each : linked) {
      Question& question = questions[each];
      question.documents.push_back(documents.size());
      question.is_answered = question.is_answered || std::ranges::any_of(question.answers, is_said);
    }
    documents.push_back(std::move(document));
  }

  std::vector<Question> questions;
  std::vector<Document> documents;

 private:
  std::map<std::string, std::set<std::size_t>> by_title_;
  std::map<std::string, std::set<std::size_t>> by_mention_;
};

}  // namespace

Knowledge knowledge_for(Rows questions, std::span<const std::string> corpus, Drops& drops) {
  Linker linker(questions);
  for_each_document(corpus, [&](Document document) { linker.add(std::move(document)); });
  Knowledge knowledge;
  std::set<std::size_t> needed;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    const Question& question = linker.questions[i];
    if (!question.is_answered) {
      drops.add(questions[i], question.documents.empty() ? "no document is linked to it"
                                                         : "no linked document holds its answer");
      continue;
    }
    std::set<std::string> titles;
    for (const std::size_t each : question.documents) titles.insert(linker.documents[each].title);
    needed.insert(question.documents.begin(), question.documents.end());
    questions[i].fields["title"] = titles;
    knowledge.questions.push_back(std::move(questions[i]));
  }
  for (const std::size_t each : needed)
    knowledge.documents.push_back(row_of(linker.documents[each]));
  return knowledge;
}

}  // namespace assay
