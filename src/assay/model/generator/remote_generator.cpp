#include "assay/model/generator/remote_generator.h"

#include "assay/base/log.h"
#include "assay/model/generator/attempts.h"
#include "assay/model/generator/reply_text.h"

namespace assay {
namespace {

constexpr std::size_t most_rivals = 20;
constexpr std::size_t tokens_for_a_label = 32;
constexpr std::size_t tokens_for_reasoning = 1000;

Json body_of(const std::string& model, const GenerateRequest& request, std::uint64_t seed) {
  Json body = {{"model", model.substr(model.find(':') + 1)},
               {"messages", Json::array()},
               {"max_tokens", request.max_tokens},
               {"temperature", request.sampling.temperature},
               {"top_p", request.sampling.top_p}};
  for (const auto& [role, content] : request.conversation.messages)
    body["messages"].push_back({{"role", role}, {"content", content}});
  if (request.sampling.temperature > 0) body["seed"] = seed & 0x7fff'ffff;
  if (request.sampling.top_k > 0) body["top_k"] = request.sampling.top_k;
  if (!request.stop.empty()) body["stop"] = request.stop;
  if (request.with_log_probabilities) body["logprobs"] = true;
  if (const auto thinking = request.conversation.thinking) {
    body["chat_template_kwargs"] = {{"enable_thinking", *thinking}};
    if (!*thinking) body["reasoning_effort"] = "none";
  }
  return body;
}

// Null, if the server left it out or gave something else.
const Json& part_of(const Json& object, const char* key) {
  static const Json none;
  return object.contains(key) ? object.at(key) : none;
}

std::string text_of(const Json& value) {
  if (value.is_string()) return value;
  std::string text;
  if (!value.is_array()) return text;
  for (const Json& part : value) text += text_of(part_of(part, "text"));
  return text;
}

std::vector<ScoredToken> tokens_of(const Json& entries) {
  std::vector<ScoredToken> tokens;
  for (const Json& entry : entries) {
    const Json& score = part_of(entry, "logprob");
    if (!score.is_number()) continue;
    tokens.push_back({text_of(part_of(entry, "token")), std::min(score.get<double>(), 0.0),
                      tokens_of(part_of(entry, "top_logprobs"))});
  }
  return tokens;
}

Reply reply_of(const Json& choice, const GenerateRequest& request) {
  const Json& message = part_of(choice, "message");
  Reply reply{.text = text_of(part_of(message, "content")),
              .reasoning = text_of(part_of(message, "reasoning_content")),
              .finish_reason = text_of(part_of(choice, "finish_reason")),
              .tokens = tokens_of(part_of(part_of(choice, "logprobs"), "content"))};
  if (reply.reasoning.empty()) reply.reasoning = text_of(part_of(message, "reasoning"));
  const std::size_t stop = first_stop_in(reply.text, request.stop);
  if (stop != std::string::npos) reply.text.resize(stop);
  if (stop != std::string::npos || reply.finish_reason.empty()) reply.finish_reason = "stop";
  return reply;
}

// A server that takes this lets the model write nothing else.
Json format_for(const ChoiceRequest& request) {
  Json schema = {{"type", "object"}, {"additionalProperties", false}};
  if (request.with_reasoning) {
    schema["properties"]["reasoning"] = {{"type", "string"}};
    schema["required"].push_back("reasoning");
  }
  schema["properties"]["answer"] = {{"type", "string"}, {"enum", request.labels}};
  schema["required"].push_back("answer");
  return {{"type", "json_schema"},
          {"json_schema", {{"name", "choice"}, {"strict", true}, {"schema", schema}}}};
}

}  // namespace

RemoteGenerator::RemoteGenerator(const std::string& model, const RemoteOptions& options,
                                 Workers& workers)
    : name_(model), client_(model, options), workers_(&workers), cache_(options.use_cache) {
  if (model.ends_with(':')) throw Error("{} lacks the model's name; give it as openai:NAME", model);
}

void RemoteGenerator::count(const Json& completion, const GenerateRequest& request) {
  const auto tokens = [&](const char* key) -> std::size_t {
    const Json& value = part_of(part_of(completion, "usage"), key);
    return value.is_number_unsigned() ? value.get<std::size_t>() : 0;
  };
  const std::size_t read = tokens("prompt_tokens");
  ++usage_.calls;
  usage_.prompt_tokens += read;
  usage_.generated_tokens += tokens("completion_tokens");

  // Ollama cuts a long prompt and gives no error.
  constexpr std::size_t most_bytes_per_token = 7;
  constexpr std::size_t smallest_window = 2000;
  std::size_t bytes = 0;
  for (const Message& message : request.conversation.messages) bytes += message.content.size();
  if (read >= smallest_window && bytes > read * most_bytes_per_token &&
      !std::exchange(warned_of_cuts_, true)) {
    log_warning(
        fmt::format("{} read only {} tokens of a prompt of {} bytes, so it may cut prompts; give "
                    "the server a longer context",
                    name_, read, bytes));
  }
}

Task<Reply> RemoteGenerator::fetch(Json body, std::string key, const GenerateRequest& request) {
  if (const auto stored = cache_.find(key)) {
    ++usage_.cached;
    co_return reply_of(Json::parse(*stored, nullptr, /*allow_exceptions=*/false), request);
  }
  Json completion;
  const std::function<void()> call = [&] { completion = client_.complete(body); };
  co_await workers_->run(call);
  count(completion, request);
  const Json& choice = completion.at("choices").at(0);
  Reply reply = reply_of(choice, request);
  if (!request.is_usable || request.is_usable(reply)) cache_.store(key, choice.dump());
  co_return reply;
}

Task<std::vector<Reply>> RemoteGenerator::generate_with(GenerateRequest request, Json fields) {
  if (request.conversation.raw)
    throw FatalError("--raw needs a local model, and {} is remote; leave one out", name_);
  std::vector<Task<Reply>> replies;
  for (const std::uint64_t seed : request.seeds) {
    Json body = body_of(name_, request, seed);
    body.update(fields);
    const std::string key = client_.label() + "\n" + body.dump();
    replies.push_back(in_flight_.get(key, fetch(std::move(body), key, request)));
  }
  co_return co_await all_of(std::move(replies));
}

Task<std::vector<Reply>> RemoteGenerator::generate(GenerateRequest request) {
  return generate_with(std::move(request), Json::object());
}

Task<Choice> RemoteGenerator::choose(ChoiceRequest request) {
  const auto read = [&](const Reply& reply) {
    return choice_in(reply, request.labels, request.with_reasoning);
  };
  GenerateRequest first{
      .conversation = request.conversation,
      .max_tokens = request.with_reasoning ? tokens_for_reasoning : tokens_for_a_label,
      .with_log_probabilities = true,
      .is_usable = [&](const Reply& reply) { return read(reply).has_value(); }};
  if (!request.with_reasoning) first.conversation.thinking = false;
  const Attempt attempt = [&](GenerateRequest next, int number) {
    Json fields = {{"top_logprobs", most_rivals}};
    if (number > 0) fields["response_format"] = format_for(request);
    if (number == 1) next.sampling = {};
    return generate_with(std::move(next), fields);
  };
  const Reply reply = co_await usable_reply(name_, first, attempt);
  co_return read(reply).value_or(Choice());
}

}  // namespace assay
