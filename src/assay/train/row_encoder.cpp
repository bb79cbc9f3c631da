#include "assay/train/row_encoder.h"

#include <algorithm>

#include "assay/base/log.h"
#include "assay/text/scan.h"
#include "assay/train/labelled_claims.h"

namespace assay {
namespace {

// It gets no end token, so that the model does not learn to stop there.
void cut_to(std::size_t length, Sample& sample) {
  if (sample.size() <= length) return;
  sample.tokens.ids.resize(length);
  sample.is_target.resize(length);
  std::erase_if(sample.sentences, [targets = sample.targets()](const LabelledSentence& each) {
    return each.first + each.count > targets;
  });
}

bool has_empty_turn(const Lesson& lesson) {
  const auto is_empty = [](const Message& turn) {
    return turn.role != "system" && scan::trim(turn.content).empty();
  };
  return std::ranges::any_of(lesson.transcript.prompt.messages, is_empty) ||
         std::ranges::any_of(lesson.transcript.completion, is_empty);
}

void warn_of_imbalance(std::span<const Item> items) {
  const auto is_desirable = [](const Item& item) { return item.example[0].is_desirable; };
  if (!items.empty() &&
      (std::ranges::all_of(items, is_desirable) || std::ranges::none_of(items, is_desirable))) {
    log_warning(fmt::format("every completion is {}desirable; KTO needs some of each kind",
                            is_desirable(items[0]) ? "" : "un"));
  }
}

}  // namespace

void RowEncoder::add(const Record& record, std::vector<Item>& items) {
  const DataOptions& reading = options_->reading;
  switch (options_->learner.objective) {
    case Objective::sft:
      add_lessons(record, std::array{lesson_in(record, reading)}, items);
      break;
    case Objective::dpo:
    case Objective::reward_model:
      add_lessons(record, pair_in(record, reading), items);
      break;
    case Objective::kto:
      for (const Lesson& lesson : labelled_in(record, reading))
        add_lessons(record, {&lesson, 1}, items);
      break;
    case Objective::grpo:
      add_question(record, items);
      break;
    case Objective::classifier:
      add_claim(record, items);
      break;
  }
}

void RowEncoder::require_known(std::span<const std::int64_t> ids) const {
  if (ids.empty()) throw Error("the text has no token; give it some");
  if (std::ranges::max(ids) >= model_->config().size("vocab_size"))
    throw Error("the tokenizer gives a token that the weights lack; take both from one model");
}

Sample RowEncoder::sample_of(const Lesson& lesson) const {
  EncodedTranscript encoded =
      encode_transcript(model_->chat->tokenizer, model_->chat->end_tokens, lesson.transcript);
  require_known(encoded.ids);
  Sample sample{{std::move(encoded.ids)}, std::move(encoded.is_target), lesson.is_desirable};
  if (sample.targets() == 0) throw Error("the prompt and the completion are empty; fill them");
  const std::size_t first = sample.first_target();
  for (std::size_t i = 0; i < encoded.sentences.size(); ++i) {
    const Span tokens = encoded.sentences[i];
    if (tokens.size() == 0)
      throw Error("sentence {} has no token of its own; join it to the one before", i + 1);
    sample.sentences.push_back({static_cast<std::int64_t>(tokens.begin - first),
                                static_cast<std::int64_t>(tokens.size()),
                                lesson.sentence_labels[i]});
  }
  return sample;
}

bool RowEncoder::fit(const Record& record, Example& example, bool may_cut) {
  const std::size_t limit = model_->max_length - (options_->samples() ? 1 : 0);
  const std::size_t longest = std::ranges::max_element(example, {}, &Sample::size)->size();
  if (longest <= limit) return true;
  const Overlong rule = options_->reading.overlong;
  if (rule == Overlong::fail) {
    throw Error("this has {} tokens, and {} fit; shorten it, or raise --max-length", longest,
                limit);
  }
  const bool cuts =
      may_cut && rule == Overlong::cut &&
      std::ranges::all_of(example, [&](const Sample& each) { return each.first_target() < limit; });
  (cuts ? cut_ : skipped_).push_back(record.place);
  if (!cuts) return false;
  for (Sample& sample : example) cut_to(limit, sample);
  return true;
}

// Each piece begins with the last token of the one before, so every token is a target once.
void RowEncoder::add_pieces(const Record& record, const Sample& text, std::vector<Item>& items) {
  const std::size_t length = model_->max_length;
  if (text.size() > length) split_.push_back(record.place);
  for (std::size_t first = 0; first + 1 < text.size(); first += length - 1) {
    const auto ids =
        std::span(text.tokens.ids).subspan(first, std::min(length, text.size() - first));
    Sample piece{{{ids.begin(), ids.end()}}, std::vector<bool>(ids.size(), true)};
    piece.is_target[0] = false;
    items.push_back({record.place, {std::move(piece)}});
  }
}

void RowEncoder::add_lessons(const Record& record, std::span<const Lesson> lessons,
                             std::vector<Item>& items) {
  if (std::ranges::any_of(lessons, has_empty_turn)) empty_.push_back(record.place);
  if (!model_) return;
  const Objective objective = options_->learner.objective;
  Example example;
  for (const Lesson& lesson : lessons) example.push_back(sample_of(lesson));
  if (lessons[0].is_plain_text && objective == Objective::sft) {
    add_pieces(record, example[0], items);
    return;
  }
  if (!fit(record, example, /*may_cut=*/true)) return;
  for (Sample& sample : example) {
    if (objective == Objective::reward_model)
      sample.scored_token = scored_token(sample.tokens.ids, model_->config());
  }
  items.push_back({record.place, std::move(example)});
}

void RowEncoder::add_question(const Record& record, std::vector<Item>& items) {
  PosedPrompt question = question_in(record, options_->reading);
  Item item{.place = record.place, .fields = std::move(question.fields)};
  const RolloutOptions& rollouts = options_->rollouts;
  const Record trial = completion_record(item, options_->reading.fields, "", false);
  const Submission has_what_it_needs(trial, options_->reading.fields, rollouts.preset, false);
  if (rollouts.preset.needs_evidence() && !rollouts.has_shared_evidence)
    require_own_evidence(trial);
  if (!model_) return;
  ChatTokenizer::Prompt prompt = model_->chat->tokenizer.encode(question.prompt);
  require_known(prompt.ids);
  item.opens_thought = prompt.opens_thought;
  const std::size_t size = prompt.ids.size();
  item.example = {{{std::move(prompt.ids)}, std::vector<bool>(size)}};
  if (fit(record, item.example, /*may_cut=*/false)) items.push_back(std::move(item));
}

void RowEncoder::add_claim(const Record& record, std::vector<Item>& items) {
  const VerdictLabel label = label_of_claim(record, options_->reading.fields);
  if (!model_) return;
  const ClaimInput input = input_of_claim(record, *model_);
  require_known(input.tokens.ids);
  Example example = {{.tokens = input.tokens, .right_outputs = outputs_meaning(label, *model_)}};
  if (!fit(record, example, /*may_cut=*/false)) return;
  if (input.is_shortened) shortened_.push_back(record.place);
  items.push_back({record.place, std::move(example)});
}

std::size_t RowEncoder::report(std::span<const Item> items) const {
  const auto tell = [](const std::vector<std::string>& places, const std::string& what) {
    if (!places.empty())
      log_warning(
          fmt::format("{} {}: {}", count_of(places.size(), "row"), what, first_few(places)));
  };
  const std::string over = fmt::format("over {} tokens", model_ ? model_->max_length : 0);
  tell(skipped_, over + " left out (see --max-length and --overlong)");
  tell(cut_, over + " cut, without an end token");
  tell(split_, over + " split into pieces");
  tell(shortened_, over + " given only the sentences of the evidence that match the claim best");
  tell(empty_, "with an empty prompt or completion");
  if (options_->learner.objective == Objective::kto) warn_of_imbalance(items);
  return skipped_.size() + cut_.size() + split_.size() + shortened_.size();
}

}  // namespace assay
