#include "assay/train/layouts.h"

#include <algorithm>

#include "assay/data/rows.h"
#include "assay/io/input/chat.h"
#include "assay/io/input/labels.h"
#include "assay/io/input/record_values.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

using Turns = std::vector<Message>;

bool is_set(const Json* value) {
  return value != nullptr && !value->empty() && !as_text(value).empty() && as_text(value) != "[]";
}

bool is_answer(const Message& turn) { return turn.role == "assistant"; }

class RowOf {
 public:
  RowOf(const Record& record, const DataOptions& options) : record_(&record), options_(&options) {
    if (!record.fields)
      throw Error("this is a document; give rows as JSON Lines, JSON, CSV, TSV or Parquet");
    if (is_set(field(json(), "tools")))
      throw Error(R"(assay cannot train on "tools"; write them into the messages as text)");
  }

  const Json& json() const { return *record_->fields; }

  const Json* value(const std::string& role,
                    std::initializer_list<std::string_view> others = {}) const {
    std::vector<std::string_view> names = {role};
    names.insert(names.end(), others);
    return options_->fields.value_or(json(), role, names);
  }

  const Json* completion() const {
    // A field that is there decides, even if it is null: the next name may hold something else.
    if (entry(json(), "completion") || entry(json(), "response"))
      return value("completion", {"response"});
    return value("completion", {"output", "answer"});
  }
  const Json* chat() const { return value("messages", {"conversations", "conversation"}); }

  // A list of turns, one turn, or one speaker's text.
  Turns turns(const Json& given, const char* speaker) const {
    if (given.is_primitive()) return {{speaker, as_text(&given)}};
    const Json list = given.is_object() ? Json::array({given}) : given;
    if (!is_chat(&list))
      throw Error(R"({:.60} is no text and no chat; give turns as {{"role": …, "content": …}})",
                  given.dump());
    Record read{.place = record_->place};
    read_chat(list, /*has_response=*/true, read);
    for (std::size_t i = 0; i < list.size(); ++i) {
      static const scan::WordSet roles("assistant function ipython system tool user");
      if (!roles.has(read.messages[i].role))
        throw Error(R"(the role "{}" is unknown; give system, user, assistant or tool)",
                    read.messages[i].role);
      if (is_set(field(list[i], "tool_calls")))
        throw Error(R"(assay cannot train on "tool_calls"; write them into the message as text)");
      if (const Json* thinking = field(list[i], "reasoning_content"); is_set(thinking))
        read.messages[i].content.insert(
            0, fmt::format("<think>\n{}\n</think>\n\n", as_text(thinking)));
    }
    return read.messages;
  }

  std::optional<Conversation> prompt() const {
    const Json* given = value("prompt", {"question", "query", "problem"});
    if (given) return conversation_of(turns(*given, "user"), given->is_primitive());
    std::string text = as_text(field(json(), "instruction"));
    const std::string input = as_text(field(json(), "input"));
    text += (text.empty() || input.empty() ? "" : "\n\n") + input;
    if (text.empty()) return std::nullopt;
    Turns all;
    for (const Json& round : as_list(field(json(), "history"))) {
      if (!round.is_array() || round.size() != 2)
        throw Error(R"("history" has another form; give a list of [question, answer])");
      all.insert(all.end(), {{"user", as_text(&round[0])}, {"assistant", as_text(&round[1])}});
    }
    all.push_back({"user", text});
    return conversation_of(all, all.size() == 1);
  }

  Conversation conversation_of(Turns messages, bool is_text = false) const {
    Conversation made{std::move(messages), options_->thinking, is_text && options_->raw};
    if (const Json* more = field(json(), "chat_template_kwargs");
        more && field(*more, "enable_thinking"))
      made.thinking = *field(*more, "enable_thinking") == true;
    std::string system = as_text(field(json(), "system"));
    if (system.empty()) system = options_->system;
    if (!system.empty() && (made.messages.empty() || made.messages[0].role != "system"))
      made.messages.insert(made.messages.begin(), {"system", system});
    return made;
  }

  // The prompt, else the chat.
  std::optional<Conversation> context() const {
    if (auto given = prompt()) return given;
    return chat() ? std::optional(conversation_of(turns(*chat(), "user"))) : std::nullopt;
  }

  [[noreturn]] void refuse_lack_of(const char* wanted, const char* role) const {
    throw Error("there is no {} among the fields {}; add that, or give --field {}=NAME", wanted,
                list_fields(json()), role);
  }

 private:
  const Record* record_;
  const DataOptions* options_;
};

Lesson lesson_of(Conversation prompt, Turns completion) {
  if (completion.empty() || !is_answer(completion.back()))
    throw Error("the chat does not end with the assistant's turn; add the answer");
  if (prompt.messages.empty() && !prompt.raw)
    throw Error("the chat opens with the assistant's turn; put the user's before it");
  return {{std::move(prompt), std::move(completion)}};
}

Lesson plain_text(std::string text) {
  if (scan::trim(text).empty()) throw Error("the text is empty; fill it, or remove it");
  return {.transcript = {{.raw = true}, {{"assistant", std::move(text)}}}, .is_plain_text = true};
}

// Of two whole texts, which begin with their prompt.
std::vector<Lesson> pair_of_texts(const std::string& chosen, const std::string& rejected) {
  std::size_t shared = std::ranges::mismatch(chosen, rejected).in1 - chosen.begin();
  const std::size_t space = chosen.find_last_of(" \n", shared);
  if (space != std::string::npos) shared = space;
  while (shared > 0 && (static_cast<unsigned char>(chosen[shared]) & 0xc0) == 0x80) --shared;
  const Conversation prompt{.messages = {{"user", chosen.substr(0, shared)}}, .raw = true};
  return {lesson_of(prompt, {{"assistant", chosen.substr(shared)}}),
          lesson_of(prompt, {{"assistant", rejected.substr(shared)}})};
}

std::vector<Lesson> pair_of(const RowOf& row, const Json& chosen, const Json& rejected) {
  Turns better = row.turns(chosen, "assistant");
  Turns worse = row.turns(rejected, "assistant");
  std::optional<Conversation> prompt;
  if (is_answer(better[0])) {
    prompt = row.context();
    if (!prompt && chosen.is_string()) return pair_of_texts(better[0].content, worse[0].content);
    if (!prompt) row.refuse_lack_of("prompt", "prompt");
  } else {
    const auto is_same = [](const Message& one, const Message& other) {
      return one.role == other.role && one.content == other.content;
    };
    const auto [in_better, in_worse] =
        std::mismatch(better.begin(), better.end() - 1, worse.begin(), worse.end() - 1, is_same);
    if (in_better == better.begin())
      throw Error(R"("chosen" and "rejected" open differently; give both the same prompt)");
    prompt = row.conversation_of({better.begin(), in_better});
    better.erase(better.begin(), in_better);
    worse.erase(worse.begin(), in_worse);
  }
  return {lesson_of(*prompt, better), lesson_of(*prompt, worse)};
}

bool truth_of(const Json* label, const char* of_what) {
  const std::string text = scan::ascii_lower(as_text(label));
  if (text == "desirable" || text == "undesirable") return text == "desirable";
  if (const std::optional<bool> truth = truth_of_label(text)) return *truth;
  throw Error("the label of {} is {}; give true or false", of_what,
              label ? label->dump() : "missing");
}

}  // namespace

Lesson lesson_in(const Record& record, const DataOptions& options) {
  if (!record.fields) return plain_text(record.text);
  const RowOf row(record, options);
  if (options.fields.maps("text")) return plain_text(as_text(row.value("text")));
  if (const Json* completion = row.completion(); completion && !ends_with_answer(row.chat())) {
    if (auto prompt = row.context())
      return lesson_of(std::move(*prompt), row.turns(*completion, "assistant"));
  }
  if (const Json* chat = row.chat()) {
    Turns turns = row.turns(*chat, "user");
    // Nothing is learned from what follows the last answer.
    while (!turns.empty() && !is_answer(turns.back())) turns.pop_back();
    const auto first = std::ranges::find_if(turns, is_answer);
    return lesson_of(row.conversation_of({turns.begin(), first}), {first, turns.end()});
  }
  if (const Json* text = row.value("text")) return plain_text(as_text(text));
  row.refuse_lack_of(R"("prompt" with a "completion", no "messages" and no "text")", "completion");
}

std::vector<Lesson> pair_in(const Record& record, const DataOptions& options) {
  const RowOf row(record, options);
  const Json* chosen = row.value("chosen");
  const Json* rejected = row.value("rejected");
  if (!chosen) row.refuse_lack_of(R"("chosen")", "chosen");
  if (!rejected) row.refuse_lack_of(R"("rejected")", "rejected");
  std::vector<Lesson> pair = pair_of(row, *chosen, *rejected);
  pair[1].is_desirable = false;
  return pair;
}

std::vector<Lesson> labelled_in(const Record& record, const DataOptions& options) {
  const RowOf row(record, options);
  if (row.value("chosen") != nullptr) return pair_in(record, options);
  // The preset factalign writes "labels".
  const Json* labels = field(row.json(), "labels");
  const Json* label = row.value("label", {"kto_tag"});
  const Json* sentences = row.value("sentences");
  if (labels && !label) {
    label = field(*labels, "desirable");
    sentences = field(*labels, "sentences");
  }
  if (!label) row.refuse_lack_of(R"("label")", "label");
  Lesson lesson = lesson_in(record, options);
  lesson.is_desirable = truth_of(label, "the completion");
  // The label is that of the last answer.
  Turns& turns = lesson.transcript.completion;
  Turns& before = lesson.transcript.prompt.messages;
  before.insert(before.end(), turns.begin(), turns.end() - 1);
  turns.erase(turns.begin(), turns.end() - 1);
  for (const Json& sentence : as_list(sentences)) {
    const Json* own = field(sentence, "desirable");
    lesson.sentence_labels.push_back(truth_of(own ? own : field(sentence, "label"), "a sentence"));
    lesson.transcript.sentences.push_back(as_text(field(sentence, "text")));
  }
  return {lesson};
}

PosedPrompt question_in(const Record& record, const DataOptions& options) {
  const RowOf row(record, options);
  std::optional<Conversation> prompt = row.context();
  if (!prompt) row.refuse_lack_of(R"("prompt")", "prompt");
  Turns& turns = prompt->messages;
  while (!turns.empty() && is_answer(turns.back())) turns.pop_back();
  if (turns.empty() || scan::trim(turns.back().content).empty())
    throw Error("the prompt is empty; give it some text");

  Json fields = Json::object();
  for (const Json* more :
       {field(row.json(), "extra_info"), field(row.json(), "reward_model"), &row.json()}) {
    if (more && more->is_object()) fields.update(*more);
  }
  if (const Json* truth = field(fields, "ground_truth"); truth && truth->is_object())
    fields.update(Json(*truth));
  // These would stand in for what the policy writes.
  for (const char* name :
       {"messages", "conversations", "reasoning", "reasoning_content", "thinking"})
    fields.erase(name);
  const Json* given = row.value("prompt");
  if (is_chat(given) || (!given && row.chat())) {
    fields["prompt"] = chat_of(turns);
  } else {
    fields["prompt"] = turns.back().content;
  }
  return {std::move(*prompt), std::move(fields)};
}

}  // namespace assay
