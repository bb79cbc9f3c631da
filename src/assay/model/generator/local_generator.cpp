#include "assay/model/generator/local_generator.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "assay/model/generator/attempts.h"
#include "assay/model/generator/reply_text.h"
#include "assay/model/typical_pairs.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

using Ids = std::vector<std::int64_t>;

constexpr const char* answer_mark = "Answer:";
constexpr std::string_view answer_tag = "<answer>";
constexpr std::size_t least_room_to_reason = 128;

std::string with_capital(std::string label) {
  if (label[0] >= 'a' && label[0] <= 'z') label[0] -= 'a' - 'A';
  return label;
}

// Each way to write a label, with that label's index.
std::map<Ids, std::size_t> spellings_of(const std::vector<std::string>& labels,
                                        const ChatTokenizer& tokenizer, std::string_view before,
                                        std::span<const std::int64_t> end_tokens) {
  std::map<Ids, std::size_t> spellings;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const auto goes_on = [&](const std::string& other) {
      return other.size() > labels[i].size() &&
             scan::ascii_lower(other).starts_with(scan::ascii_lower(labels[i]));
    };
    for (const std::string& text : {labels[i], with_capital(labels[i])}) {
      for (const char* space : {"", " "}) {
        Ids ids = tokenizer.encode_text(space + text, before);
        // Otherwise "New" would get all that "New York" has.
        if (std::ranges::any_of(labels, goes_on) && !end_tokens.empty())
          ids.push_back(end_tokens[0]);
        if (!ids.empty() && (text == labels[i] || !spellings.contains(ids))) spellings[ids] = i;
      }
    }
  }
  return spellings;
}

}  // namespace

LocalGenerator::LocalGenerator(const std::string& model, const ModelOptions& options)
    : LocalGenerator(model, DecoderSource(model, options), options.compute) {}

LocalGenerator::LocalGenerator(std::string name, const DecoderSource& source,
                               const ComputeOptions& compute)
    : name_(std::move(name)),
      tokenizer_(name_, source.tokenizer_files()),
      end_tokens_(source.end_tokens(tokenizer_)),
      model_(source.checkpoint(), compute, typical_text(tokenizer_)),
      engine_(model_, RolloutEngine::limits_for(model_, compute.device)) {}

Ids LocalGenerator::typical_text(const ChatTokenizer& tokenizer) {
  std::string text;
  for (const auto& [first, second] : typical_pairs())
    text += fmt::format("{}\n{}\n\n", first, second);
  return tokenizer.encode({.messages = {{"user", text}}, .raw = true}).ids;
}

std::size_t LocalGenerator::room_after(const Ids& prompt, std::size_t least) const {
  if (prompt.empty()) throw Error("the prompt is empty; give it some text");
  if (std::cmp_greater_equal(std::ranges::max(prompt), model_.vocabulary())) {
    throw Error("the tokenizer of {} has tokens that its weights lack; take both from one model",
                name_);
  }
  if (prompt.size() + least > model_.window()) {
    throw TooLong(
        "the prompt has {} tokens, and {} reads {} with its reply; shorten the text, or choose a "
        "model with a longer window",
        prompt.size(), name_, model_.window());
  }
  return model_.window() - prompt.size();
}

Detached LocalGenerator::run_engine() {
  is_running_ = true;
  try {
    while (!engine_.is_idle()) {
      co_await WhenIdle();
      engine_.step();
    }
  } catch (const std::exception& error) {
    breakdown_ = error.what();
    for (WaitList* waiter : waiting_) waiter->wake_all();
  }
  is_running_ = false;
}

Task<std::vector<Rollout>> LocalGenerator::roll_out(RolloutRequest request) {
  std::vector<Rollout> rollouts;
  if (!breakdown_) {
    ++usage_.calls;
    usage_.prompt_tokens += request.prompt.size();
    WaitList done;
    engine_.submit(std::move(request), [&](std::vector<Rollout> given) {
      rollouts = std::move(given);
      done.wake_all();
    });
    if (!is_running_) run_engine();
    waiting_.insert(&done);
    co_await done.wait();
    waiting_.erase(&done);
  }
  if (breakdown_) throw FatalError("{}: {}", name_, *breakdown_);
  co_return rollouts;
}

Reply LocalGenerator::reply_of(Rollout rollout, const GenerateRequest& request) const {
  Reply reply{.finish_reason = rollout.ended ? "stop" : "length"};
  for (std::size_t i = 0; i < rollout.log_probabilities.size(); ++i) {
    reply.tokens.push_back({tokenizer_.decode({&rollout.tokens[i], 1}, /*with_specials=*/true),
                            rollout.log_probabilities[i]});
  }
  if (std::ranges::count(end_tokens_, rollout.tokens.back()) > 0) rollout.tokens.pop_back();
  reply.text = tokenizer_.decode(rollout.tokens);
  reply.text.resize(std::min(reply.text.size(), first_stop_in(reply.text, request.stop)));
  return reply;
}

Task<std::vector<Reply>> LocalGenerator::generate(GenerateRequest request) {
  ChatTokenizer::Prompt prompt = tokenizer_.encode(request.conversation);
  const std::size_t room = room_after(prompt.ids, std::min(request.least_room, request.max_tokens));
  RolloutRequest rollout{.prompt = std::move(prompt.ids),
                         .most_tokens = std::min(request.max_tokens, room),
                         .sampling = request.sampling,
                         .with_log_probabilities = request.with_log_probabilities};
  for (const std::uint64_t seed : request.seeds) rollout.draws.push_back({seed});
  // A token has at least one byte, and one more keeps a decoder from dropping the first space.
  std::size_t tail = 0;
  for (const std::string& stop : request.stop) tail = std::max(tail, stop.size() + 1);
  rollout.ends = [&](std::span<const std::int64_t> tokens) {
    if (std::ranges::count(end_tokens_, tokens.back()) > 0) return true;
    return tail > 0 && first_stop_in(tokenizer_.decode(tokens.last(std::min(tail, tokens.size()))),
                                     request.stop) != std::string::npos;
  };
  std::vector<Rollout> rollouts = co_await roll_out(std::move(rollout));
  std::vector<Reply> replies;
  for (Rollout& next : rollouts) {
    usage_.generated_tokens += next.tokens.size();
    replies.push_back(reply_of(std::move(next), request));
    if (prompt.opens_thought) replies.back().text.insert(0, "<think>\n");
  }
  co_return replies;
}

Task<Choice> LocalGenerator::choose(ChoiceRequest request) {
  Choice choice{std::vector<double>(request.labels.size())};
  request.conversation.thinking = false;
  std::string opening;
  std::string mark;
  if (request.with_reasoning) {
    const GenerateRequest reasoning{.conversation = request.conversation,
                                    .least_room = least_room_to_reason};
    const Reply reply = co_await usable_reply(*this, reasoning);
    // A model that was trained to reason has its label in a block.
    const bool has_block = answer_in(reply.text).starts_with(answer_tag);
    mark = has_block ? answer_tag : answer_mark;
    const std::string before = reply.text.substr(0, reply.text.rfind(mark));
    choice.reasoning = has_block ? thinking_in(before) : scan::trim(before);
    opening = (has_block ? before : choice.reasoning + "\n") + mark;
  }
  const auto spellings = spellings_of(request.labels, tokenizer_, mark, end_tokens_);
  RolloutRequest rollout{.prompt = tokenizer_.encode(request.conversation, opening).ids,
                         .with_log_probabilities = true};
  for (const auto& [ids, label] : spellings) {
    rollout.draws.push_back({.forced = ids});
    rollout.most_tokens = std::max(rollout.most_tokens, ids.size());
  }
  room_after(rollout.prompt, rollout.most_tokens);
  const std::vector<Rollout> rollouts = co_await roll_out(std::move(rollout));

  std::vector<double> scores;
  scores.reserve(rollouts.size());
  for (const Rollout& next : rollouts)
    scores.push_back(
        std::accumulate(next.log_probabilities.begin(), next.log_probabilities.end(), 0.0));
  const double best = std::ranges::max(scores);
  double total = 0;
  for (const double score : scores) total += std::exp(score - best);
  auto score = scores.begin();
  for (const auto& [ids, label] : spellings)
    choice.probabilities[label] += std::exp(*score++ - best) / total;
  co_return choice;
}

}  // namespace assay
