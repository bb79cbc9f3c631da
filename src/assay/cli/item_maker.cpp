#include "assay/cli/item_maker.h"

#include "assay/base/hash.h"
#include "assay/base/log.h"
#include "assay/eval/items.h"
#include "assay/eval/stored_lines.h"
#include "assay/io/input/labels.h"
#include "assay/io/input/record_values.h"
#include "assay/io/input/request.h"
#include "assay/report/report.h"
#include "assay/report/stored_results.h"

namespace assay {
namespace {

constexpr std::size_t records_that_tell = 200;
constexpr std::array<std::string_view, 4> reasoning_names = {"reasoning", "reasoning_content",
                                                             "thinking", "trace"};
constexpr std::array<std::string_view, 2> reference_names = {"reference", "reference_response"};

// A result of `assay check`, or another checker's {"id", "support"}.
Json stored_line(const Row& row, bool needs_claims) {
  const Json* support = field(row.fields, "support");
  if (is_result(row.fields) || needs_claims)
    return result_fields(result_from(row.fields, row.place));
  if (!support || !support->is_number() || *support < 0 || *support > 1) {
    throw Error(
        R"({}: there is no "support" from 0 to 1; give lines of `assay check --format jsonl`, or {{"id", "support"}})",
        row.place);
  }
  return {{"status", "checked"}, {"support", *support}};
}

Json failure(const Record& record, std::string error) {
  if (!error.starts_with(record.place)) error = record.place + ": " + error;
  return {{"status", "failed"}, {"error", error}, {"outcome", "failed"}, {"miss", nullptr}};
}

}  // namespace

ItemMaker::ItemMaker(const EvalOptions& options, Inputs& inputs)
    : options_(&options),
      fields_(options.fields, eval_roles),
      setup_(options),
      grading_(options.grading) {
  if (options.checks()) prepare_checking(inputs);
  if (options.task == "qa" && grading_ == Grading::automatic)
    grading_ = grading_of(inputs.peek(records_that_tell), fields_);
  if (!options.reference.empty()) prepare_references();
  if (!options.model.empty()) responder_ = setup_.prompted(options.model).generator;
  if (!options.judge.empty()) judge_ = setup_.prompted(options.judge);
  if (!options.tokenizer.empty()) {
    const auto files = open_model(options.tokenizer, options.common.models.hub);
    tokenizer_ = std::make_unique<Tokenizer>(tokenizer_file_of(options.tokenizer, *files));
  }
}

void ItemMaker::prepare_checking(Inputs& inputs) {
  const EvalOptions& options = *options_;
  if (!options.results.empty()) {
    for_each_whole(options.results, [&](const Row& row) {
      if (is_summary(row.fields)) return;
      Json line = stored_line(row, /*needs_claims=*/!options.has_labels());
      stored_results_.emplace(as_text(field(row.fields, "id")), std::move(line));
    });
    return;
  }
  const std::vector<const Record*> first = inputs.peek(records_that_tell);
  inputs_are_results_ = !first.empty() && first[0]->fields && is_result(*first[0]->fields);
  if (inputs_are_results_ && options.has_labels()) {
    throw Error(
        "{} is a result, which has no label; give the labelled records, and this file as --results",
        first[0]->place);
  }
  if (inputs_are_results_) return;
  const auto has_evidence = [&](const Record* record) {
    Record copy;
    if (record->fields) read_evidence(*record->fields, fields_, copy);
    return copy.context.has_value();
  };
  if (!options.has_sources() &&
      (options.model.empty() ? inputs.lack_evidence() : std::ranges::none_of(first, has_evidence)))
    refuse_lack_of_evidence();
  setup_.load_checker();
}

void ItemMaker::prepare_references() {
  if (!names_file(options_->reference)) {
    referee_ = setup_.prompted(options_->reference).generator;
    return;
  }
  RecordReader reader(options_->reference);
  while (const auto record = reader.next()) {
    if (record->error) log_warning(*record->error);
    if (!record->error)
      stored_references_.emplace(record->prompt, split_trace(record->text).answer);
  }
}

Task<ItemMaker::Response> ItemMaker::ask(Generator& generator, const Record& record) const {
  GenerateRequest request = options_->request;
  request.conversation.messages = messages_of(record, options_->system);
  request.seeds = {hash64(record.prompt, hash64(record.id, options_->common.seed))};
  const std::vector<Reply> replies = co_await generator.generate(std::move(request));
  Response response{split_trace(replies.at(0).text), replies[0].is_cut_off()};
  if (response.thinking.empty()) response.thinking = replies[0].reasoning;
  co_return response;
}

Task<ItemMaker::Response> ItemMaker::response_to(const Record& record) const {
  if (responder_) co_return co_await ask(*responder_, record);
  Response response{split_trace(record.text),
                    record.fields && as_text(field(*record.fields, "finish_reason")) == "length"};
  if (response.thinking.empty())
    response.thinking = as_text(value_in(record, fields_, "reasoning", reasoning_names));
  co_return response;
}

Task<Json> ItemMaker::checked(const Record& record) const {
  Json line;
  if (options_->results.empty()) {
    line = result_fields(co_await setup_.checker().check(record));
  } else {
    const auto stored = stored_results_.lower_bound(record.id);
    if (stored == stored_results_.end() || stored->first != record.id)
      throw Error("{} has no result with the id {}; give the results of these records",
                  options_->results, record.id);
    line = std::move(stored_results_.extract(stored).mapped());
    if (options_->has_labels() && !line.value("text", "").empty() && line["text"] != record.text)
      throw Error("in {} the id {} has another text; give the results of these records",
                  options_->results, record.id);
    if (line.value("text", "").empty()) line["text"] = record.text;
  }
  if (line["status"] == "failed") throw Error("{}", as_text(field(line, "error")));
  co_return line;
}

Task<std::string> ItemMaker::reference_for(const Record& record) const {
  if (referee_) co_return (co_await ask(*referee_, record)).answer;
  if (stored_references_.contains(record.prompt)) co_return stored_references_.at(record.prompt);
  if (!options_->reference.empty())
    throw Error("{} has no response to this prompt; add one", options_->reference);
  const Json* given = value_in(record, fields_, "reference", reference_names);
  if (!given)
    throw Error(
        R"(there is nothing to compare with; give "reference", or --reference FILE_OR_MODEL)");
  co_return split_trace(as_text(given)).answer;
}

Task<Json> ItemMaker::labelled_item(const Record& record) const {
  Label label{is_labelled_true(record, fields_), record.whole_claim};
  if (options_->task == "responses") label.spans = labelled_spans(record, fields_);
  Json line = co_await checked(record);
  add_label(line, label);
  co_return line;
}

Task<Json> ItemMaker::fields_for(const Record& record, const Response& response) const {
  if (options_->task == "winrate") {
    const std::string reference = co_await reference_for(record);
    Task<Comparison> comparing = compare_answers(judge_, record.prompt, response.answer, reference);
    co_return winrate_fields(co_await comparing, response.answer, reference);
  }
  if (options_->task == "traces") {
    std::vector<std::string> steps = steps_by_rules(response.thinking);
    if (judge_.generator) steps = co_await steps_by_model(judge_, response.thinking);
    co_return trace_fields(response, steps, tokenizer_.get());
  }
  Record answered = record;
  answered.text = response.answer;
  if (responder_ && record.fields) read_evidence(*record.fields, fields_, answered);
  co_return co_await checked(answered);
}

Task<Json> ItemMaker::answered_item(const Record& record) const {
  std::optional<Question> question;
  Record posed = record;
  if (options_->task == "qa") {
    question.emplace(record, fields_, grading_);
    if (responder_) posed.prompt = question->pose();
    if (posed.prompt != record.prompt && !posed.messages.empty())
      posed.messages = {{"user", posed.prompt}};
  }
  const Response response = co_await response_to(posed);
  Task<Json> judging =
      question ? question->grade(response.answer, judge_) : fields_for(record, response);
  Json item = {{"status", "checked"}, {"prompt", record.prompt}, {"text", response.answer}};
  item.update(co_await judging);
  if (!response.thinking.empty()) item["reasoning"] = response.thinking;
  if (response.is_cut_off) item["is_cut_off"] = true;
  co_return item;
}

Task<Json> ItemMaker::item_of(const Record& record) const {
  Json item = {{"id", record.id_is_number ? Json::parse(record.id) : Json(record.id)}};
  try {
    if (inputs_are_results_ && record.fields) {
      item.update(result_fields(result_from(*record.fields, record.place)));
      if (has_failed(item)) throw Error("{}", as_text(field(item, "error")));
    } else if (record.error) {
      throw Error("{}", *record.error);
    } else {
      Task<Json> making = options_->has_labels() ? labelled_item(record) : answered_item(record);
      item.update(co_await making);
    }
    if (options_->task == "longform") add_longform_outcome(item);
  } catch (const Error& error) {
    item.update(failure(record, error.what()));
  }
  co_return item;
}

}  // namespace assay
