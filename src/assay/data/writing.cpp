#include "assay/data/writing.h"

#include <algorithm>
#include <set>

#include "assay/async/together.h"
#include "assay/base/hash.h"
#include "assay/base/progress.h"
#include "assay/io/input/request.h"
#include "assay/judge/traces.h"
#include "assay/model/generator/reply_text.h"
#include "assay/text/scan.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

constexpr std::size_t calls_at_once = 256;
constexpr std::size_t least_question_words = 4;

// A failure has its cause as the text, and "error" as the reason.
Task<Reply> reply_to(Generator& generator, GenerateRequest request) {
  try {
    co_return (co_await generator.generate(std::move(request))).at(0);
  } catch (const Error& error) {
    co_return Reply{.text = error.what(), .finish_reason = "error"};
  }
}

std::vector<Reply> replies_to(Generator& generator, std::span<const GenerateRequest> requests) {
  std::vector<Reply> replies;
  Progress progress("Writing");
  while (replies.size() < requests.size()) {
    progress.update(static_cast<double>(replies.size()) / static_cast<double>(requests.size()),
                    fmt::format("{} done", replies.size()));
    std::vector<Task<Reply>> tasks;
    for (std::size_t i = replies.size(); i < requests.size() && tasks.size() < calls_at_once; ++i)
      tasks.push_back(reply_to(generator, requests[i]));
    std::ranges::move(wait_for(all_of(std::move(tasks))), std::back_inserter(replies));
  }
  return replies;
}

// Drops the row if the reply is not whole.
bool is_whole(const Reply& reply, const Row& row, Drops& drops) {
  if (reply.finish_reason == "error") drops.add(row, "the model failed", reply.text);
  if (reply.is_cut_off()) drops.add(row, "the reply was cut off");
  return reply.finish_reason != "error" && !reply.is_cut_off();
}

std::vector<std::string> prompts_in(const Rows& rows) {
  std::vector<std::string> prompts;
  prompts.reserve(rows.size());
  for (const Row& row : rows) prompts.push_back(scan::on_one_line(query_of(row).prompt));
  return prompts;
}

std::string some_of(const std::vector<std::string>& prompts, std::size_t count,
                    std::uint64_t seed) {
  std::set<std::size_t> drawn;
  std::string text;
  for (std::uint64_t draw = 0; drawn.size() < std::min(count, prompts.size()); ++draw) {
    const std::size_t index = random_index(seed, draw, prompts.size());
    if (drawn.insert(index).second) text += (text.empty() ? "" : " | ") + prompts[index];
  }
  return text;
}

std::string fault_of(const std::string& prompt, const std::string& topic,
                     std::set<std::string>& seen) {
  if (count_words(prompt) < least_question_words) return "it is too short for a question";
  // "Paris (film)" is asked about as "Paris".
  if (!std::ranges::includes(content_terms(prompt),
                             content_terms(topic.substr(0, topic.find('(')))))
    return "it does not name its topic";
  return seen.insert(wording_of(prompt)).second ? "" : "it repeats an example or an earlier one";
}

}  // namespace

Rows new_prompts(const Grounding& grounding, std::size_t count, const PromptedModel& model,
                 const GenerateRequest& request, std::uint64_t seed, Drops& drops) {
  const std::vector<std::string> style = prompts_in(grounding.style);
  const std::vector<std::string> facts = prompts_in(grounding.facts);
  std::set<std::string> seen;
  for (const auto* prompts : {&style, &facts}) {
    for (const std::string& prompt : *prompts) seen.insert(wording_of(prompt));
  }
  Rows rows;
  std::vector<std::string> topics(count);
  std::vector<GenerateRequest> requests(count, request);
  for (std::size_t i = 0; i < count; ++i) {
    const std::string id = fmt::format("prompt-{}", i + 1);
    rows.push_back(grounding.topics.empty() ? Row{Json::object(), id}
                                            : grounding.topics[i % grounding.topics.size()]);
    if (!grounding.topics.empty()) topics[i] = as_text(&required_value(rows[i], "title"));
    rows[i].fields["id"] = id;
    requests[i].seeds = {hash64(id, seed)};
    requests[i].conversation = model.prompts->fill(
        "question", {{"asked", some_of(style, grounding.examples, hash64("style " + id, seed))},
                     {"factual", some_of(facts, grounding.examples, hash64("facts " + id, seed))},
                     {"topic", topics[i].empty() ? "your own choice" : topics[i]}});
    requests[i].conversation.thinking = request.conversation.thinking.value_or(false);
  }
  const std::vector<Reply> replies = replies_to(*model.generator, requests);
  Rows kept;
  for (std::size_t i = 0; i < count; ++i) {
    if (!is_whole(replies[i], rows[i], drops)) continue;
    const std::vector<std::string> lines = items_in(replies[i].text);
    const std::string prompt = lines.empty() ? "" : lines[0];
    if (const std::string fault = fault_of(prompt, topics[i], seen); !fault.empty()) {
      drops.add(rows[i], fault, prompt);
      continue;
    }
    rows[i].fields["prompt"] = prompt;
    kept.push_back(std::move(rows[i]));
  }
  return kept;
}

Rows with_references(Rows rows, Generator& generator, const GenerateRequest& request,
                     const std::string& system, std::uint64_t seed, Drops& drops) {
  std::vector<GenerateRequest> requests(rows.size(), request);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Record record = query_of(rows[i]);
    requests[i].conversation.messages = messages_of(record, system);
    requests[i].seeds = {hash64(record.prompt, seed)};
  }
  const std::vector<Reply> replies = replies_to(generator, requests);
  Rows kept;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!is_whole(replies[i], rows[i], drops)) continue;
    const std::string answer(scan::trim(split_trace(replies[i].text).answer));
    if (answer.empty()) {
      drops.add(rows[i], "the reply has no answer");
      continue;
    }
    rows[i].fields["reference"] = answer;
    kept.push_back(std::move(rows[i]));
  }
  return kept;
}

}  // namespace assay
