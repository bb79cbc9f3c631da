#include "assay/model/generator/chat_client.h"

#include <algorithm>
#include <array>
#include <random>
#include <thread>

#include "assay/base/env.h"
#include "assay/base/log.h"
#include "assay/io/ascii.h"
#include "assay/io/encoding.h"
#include "assay/io/retry.h"
#include "assay/model/generator/generator.h"
#include "assay/text/pattern.h"
#include "assay/text/pieces.h"
#include "assay/text/replaced.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

constexpr const char* openai_url = "https://api.openai.com/v1";
constexpr std::string_view route = "/chat/completions";
constexpr std::size_t largest_reply = 64'000'000;
constexpr std::size_t longest_cause = 300;
constexpr double unpaced = 1e6;

struct OptionalField {
  const char* name;
  bool changes_results;
};
// Stop strings are also applied here, and max_tokens is renamed.
constexpr std::array<OptionalField, 11> optional_fields = {{{"max_tokens", false},
                                                            {"chat_template_kwargs", false},
                                                            {"reasoning_effort", false},
                                                            {"response_format", false},
                                                            {"top_logprobs", true},
                                                            {"logprobs", true},
                                                            {"temperature", true},
                                                            {"top_p", true},
                                                            {"top_k", true},
                                                            {"seed", false},
                                                            {"stop", false}}};

std::string url_of(const RemoteOptions& options) {
  std::string base =
      options.base_url.empty() ? env("OPENAI_BASE_URL").value_or(openai_url) : options.base_url;
  if (!base.starts_with("http://") && !base.starts_with("https://")) {
    throw Error(
        "the base URL is not an address; give one such as --base-url http://localhost:8000/v1");
  }
  while (base.ends_with('/')) base.pop_back();
  if (base.ends_with(host_of(base))) base += "/v1";
  return base.ends_with(route) ? base : base.append(route);
}

// What the server asks for, else half a second, doubling, less some jitter. Nothing means give up.
std::optional<milliseconds> pause_after(const HttpReply& reply, int failures) {
  const auto advice = reply.header("x-should-retry");
  const bool may_pass = is_transient(reply) || reply.status == 409 || reply.status >= 500;
  std::optional<milliseconds> asked = requested_wait(reply);
  if (const auto exact = ascii::parse<double>(reply.header("retry-after-ms").value_or(""));
      exact && *exact >= 0 && *exact < 1e9)
    asked = milliseconds(std::lround(*exact));
  const int most_retries = asked || reply.status == 429 ? 6 : 3;
  if (!(advice ? advice == "true" : may_pass) || failures > most_retries || asked > 5min)
    return std::nullopt;
  thread_local std::minstd_rand jitter(std::random_device{}());
  return asked.value_or(
      milliseconds(std::uniform_int_distribution(375, 500)(jitter) << (failures - 1)));
}

bool has_choice(const Json& body) {
  const Json::json_pointer message("/choices/0/message");
  return body.is_object() && body.contains(message) && body.at(message).is_object();
}

}  // namespace

struct ChatClient::Attempt {
  HttpReply reply;
  Json body;
  std::string told;  // all that it said of a failure, without the key; empty if there was none

  bool says(const Pattern& pattern) const { return pattern.occurs_in(told); }
  // The error is nested, flat, a string, or not JSON at all.
  std::string cause() const {
    Json error = Json::parse(told, nullptr, /*allow_exceptions=*/false);
    for (const char* key : {"error", "message"}) {
      if (error.contains(key)) error = Json(error.at(key));
    }
    const std::string text = scan::on_one_line(error.is_string() ? error.get<std::string>() : told);
    const std::vector<Span> pieces = cut_into_pieces(text, longest_cause);
    const std::string_view start = pieces.empty() ? "" : pieces[0].of(text);
    return reply.fault == HttpFault::none ? fmt::format("HTTP {}: {}", reply.status, start) : text;
  }
};

ChatClient::ChatClient(std::string model, const RemoteOptions& options)
    : model_(std::move(model)),
      url_(url_of(options)),
      key_(ascii::trim(env("OPENAI_API_KEY").value_or(""))),
      timeout_(std::lround(options.timeout_seconds * 1000)),
      pacer_(unpaced) {
  if (key_.empty() && url_.starts_with(openai_url)) {
    throw Error(
        "{} needs a server; give --base-url URL for your own, or set OPENAI_API_KEY for OpenAI's",
        model_);
  }
  if (std::ranges::any_of(key_, [](unsigned char byte) { return byte < ' '; })) {
    throw Error("OPENAI_API_KEY holds a line break or another control character; set it again");
  }
}

std::string ChatClient::label() const {
  const std::string host = host_of(url_);
  return url_.substr(url_.find(host));
}

ChatClient::Attempt ChatClient::send(const Json& request) const {
  thread_local HttpClient client;
  std::string body;
  const auto take = [&](std::string_view bytes) {
    body += bytes;
    if (body.size() > largest_reply) {
      throw Error("{} sent more than the limit of {} MB; check --base-url", label(),
                  largest_reply / 1'000'000);
    }
  };
  Attempt attempt{client.send({.method = HttpRequest::Method::post,
                               .url = url_,
                               .headers = {"Content-Type: application/json", "Expect:"},
                               .body = request.dump(),
                               .follows_redirects = false,
                               .bearer_token = key_,
                               .longest_silence = timeout_,
                               .on_body = take})};
  HttpReply& reply = attempt.reply;
  if (reply.succeeded()) {
    try {
      attempt.body = parse_json(decode_text(body).text, 1);
    } catch (const Error&) {
      attempt.body = nullptr;
    }
    if (has_choice(attempt.body)) return attempt;
    reply.headers["x-should-retry"] = "true";
    reply.error_body = "no completion in " + body.substr(0, longest_cause);
  }
  attempt.told = without_key(
      reply.fault == HttpFault::none ? decode_text(reply.error_body).text + " " : reply.fault_text,
      key_);
  return attempt;
}

Json ChatClient::adapted(Json request) {
  const std::scoped_lock lock(mutex_);
  if (refusal_) throw FatalError("{}", *refusal_);
  if (refused_fields_.contains("max_tokens"))
    request["max_completion_tokens"] = Json(request["max_tokens"]);
  if (refused_fields_.contains("logprobs")) request.erase("top_logprobs");
  for (const std::string& field : refused_fields_) request.erase(field);
  return request;
}

bool ChatClient::learns_from(const Attempt& failure, const Json& request) {
  static const Pattern renamed("max_completion_tokens|unsupported_parameter");
  if (failure.reply.status != 400 && failure.reply.status != 422) return false;
  const auto* const refused =
      std::ranges::find_if(optional_fields, [&](const OptionalField& field) {
        return request.contains(field.name) &&
               failure.says(Pattern(fmt::format("\\b{}\\b", field.name))) &&
               (field.name != std::string_view("max_tokens") || failure.says(renamed));
      });
  if (refused == optional_fields.end()) return false;
  const std::scoped_lock lock(mutex_);
  if (refused_fields_.insert(refused->name).second && refused->changes_results)
    log_warning(fmt::format("{} refuses \"{}\", so it is left out", model_, refused->name));
  return true;
}

void ChatClient::give_up(const Attempt& failure) {
  const HttpReply& reply = failure.reply;
  const std::scoped_lock lock(mutex_);
  std::string lasting_remedy;
  if (reply.status == 401 || reply.status == 403) {
    lasting_remedy = "set OPENAI_API_KEY to a key that the server accepts";
  } else if (reply.status == 402 || failure.told.find("insufficient_quota") != std::string::npos) {
    lasting_remedy = "add credit to the account";
  } else if (reply.status == 404 || reply.status == 405 || reply.status / 100 == 3) {
    lasting_remedy = "check the model's name, and --base-url, which usually ends in /v1";
  } else if (reply.fault != HttpFault::none && !has_answered_) {
    lasting_remedy = "check that the server runs, and --base-url and --timeout";
  }
  const std::string message =
      fmt::format("{} at {} failed ({}); ", model_, host_of(url_), failure.cause());
  if (!lasting_remedy.empty()) throw FatalError("{}", refusal_.emplace(message + lasting_remedy));
  is_down_ = is_down_ || is_transient(reply);
  throw Error("{}{}", message,
              reply.status == 429 ? "lower --concurrency, and run again"
                                  : "check the server and --timeout, and run again");
}

Json ChatClient::complete(const Json& request) {
  static const Pattern overflow(
      "context_length_exceeded|exceed_context_size|maximum context length|longer than the "
      "(?:model's )?context length");
  for (int failures = 0;;) {
    pacer_.wait_for_turn();
    const Json sent = adapted(request);
    std::unique_lock lock(mutex_);
    const bool was_down = is_down_ && failures == 0;
    lock.unlock();
    Attempt attempt = send(sent);
    if (attempt.told.empty()) {
      lock.lock();
      has_answered_ = true;
      is_down_ = false;
      return std::move(attempt.body);
    }
    if (attempt.says(overflow) || attempt.reply.status == 413) {
      throw TooLong(
          "the prompt is too long for {} ({}); shorten the text, or give the server a longer "
          "context",
          model_, attempt.cause());
    }
    if (learns_from(attempt, sent)) continue;
    const auto pause = pause_after(attempt.reply, ++failures);
    if (!pause || was_down || attempt.told.find("insufficient_quota") != std::string::npos)
      give_up(attempt);
    if (attempt.reply.status == 429) pacer_.hold(*pause);
    std::this_thread::sleep_for(*pause);
  }
}

}  // namespace assay
