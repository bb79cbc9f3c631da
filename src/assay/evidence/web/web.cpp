#include "assay/evidence/web/web.h"

#include <algorithm>
#include <thread>

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/io/encoding.h"
#include "assay/io/retry.h"
#include "assay/text/pieces.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t largest_reply = 16'000'000;
constexpr std::size_t longest_cause = 200;
constexpr int retries_unless_told_to_wait = 3;
constexpr int too_many_requests = 429;
constexpr int unavailable = 503;

}  // namespace

struct Web::Attempt {
  HttpReply reply;
  std::string body;
  std::string cause;  // empty if it succeeded
};

Web::Web(const WebOptions& options)
    : engine_(make_engine(options.engine, options.url)),
      cache_(options.use_cache),
      pacer_(options.rate > 0 ? options.rate : engine_->default_rate()),
      workers_(options.in_flight) {}

Web::Attempt Web::attempt(const std::string& query) {
  thread_local HttpClient client;
  Attempt result;
  HttpRequest request = engine_->request(query);
  request.longest_silence = 30s;
  request.on_body = [&](std::string_view bytes) {
    result.body += bytes;
    if (result.body.size() > largest_reply) {
      throw Error("{} sent more than the limit of {} MB; check --web-url", engine_->label(),
                  largest_reply / 1'000'000);
    }
  };
  result.reply = client.send(request);
  result.body = decode_text(result.body).text;
  const HttpReply& reply = result.reply;
  if (reply.fault != HttpFault::none) {
    result.cause = reply.fault_text;
  } else if (!reply.succeeded()) {
    result.cause = fmt::format("HTTP {} {}", reply.status, decode_text(reply.error_body).text);
  } else {
    try {
      if (!scan::trim(result.body).starts_with('{')) throw Error("its reply is not a JSON object");
      engine_->results_in(parse_json(result.body, 1));
    } catch (const Error& error) {
      result.cause = error.what();
      result.reply.status = unavailable;
    }
  }
  return result;
}

std::string Web::fetch(const std::string& query) {
  for (int failures = 1;; ++failures) {
    pacer_.wait_for_turn();
    if (const std::scoped_lock lock(mutex_); refusal_) throw Error("{}", *refusal_);
    const bool was_down = is_down_;
    const auto [reply, body, cause] = attempt(query);
    if (cause.empty()) {
      is_down_ = false;
      return body;
    }
    const bool is_told_to_wait = reply.status == too_many_requests || requested_wait(reply);
    const auto wait = wait_before_retry(reply, failures);
    if (wait && (!was_down || failures > 1) &&
        (is_told_to_wait || failures <= retries_unless_told_to_wait)) {
      if (is_told_to_wait) pacer_.hold(*wait);
      std::this_thread::sleep_for(*wait);
      continue;
    }
    auto remedy = engine_->remedy_for(reply);
    // Asking again before the time that it names would not honour it.
    if (!remedy && is_told_to_wait) remedy = "lower --web-rate or its limiter, and try again later";
    const std::string told = scan::on_one_line(engine_->without_secrets(cause));
    const std::string message =
        fmt::format("the search failed: {} ({}); {}", engine_->label(),
                    cut_into_pieces(told, longest_cause).at(0).of(told),
                    remedy.value_or("check the service and --web-url, and run again"));
    if (is_transient(reply)) is_down_ = true;
    if (const std::scoped_lock lock(mutex_); remedy) refusal_ = message;
    throw Error("{}", message);
  }
}

Task<std::string> Web::reply_to(std::string query) {
  const std::string key = engine_->label() + "\n" + query;
  if (auto stored = cache_.find(key)) co_return std::move(*stored);
  std::string body;
  const std::function<void()> call = [&] { body = engine_->without_secrets(fetch(query)); };
  co_await workers_.run(call);
  cache_.store(key, body);
  co_return body;
}

Task<Found> Web::find(Query query, std::size_t count) {
  Found found;
  const std::string words = plain_query(query.text);
  if (words.empty()) co_return found;
  try {
    const std::string body = co_await in_flight_.get(words, reply_to(words));
    for (Document& result : engine_->results_in(parse_json(body, 1))) {
      const double score = 1 / static_cast<double>(found.hits.size() + 1);
      if (found.hits.size() < count) found.hits.push_back({std::move(result), score});
    }
  } catch (const std::exception& error) {
    found.error = error.what();
  }
  co_return found;
}

}  // namespace assay
