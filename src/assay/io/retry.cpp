#include "assay/io/retry.h"

#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>

#include "assay/io/ascii.h"

namespace assay {
namespace {

using std::chrono::seconds;

constexpr int most_retries = 5;
constexpr seconds longest_wait = std::chrono::minutes(5);

std::optional<seconds> parse_seconds(std::string_view text) {
  constexpr double longer_than_any_wait = 1e9;
  const auto count = ascii::parse<double>(ascii::trim(text));
  if (!count || std::isnan(*count) || *count < 0) return std::nullopt;
  return seconds(std::lround(std::ceil(std::min(*count, longer_than_any_wait))));
}

}  // namespace

bool is_transient(const HttpReply& reply) {
  if (reply.fault != HttpFault::none) {
    return reply.fault == HttpFault::unreachable || reply.fault == HttpFault::interrupted;
  }
  constexpr std::array statuses{408, 429, 500, 502, 503, 504};
  return std::ranges::find(statuses, reply.status) != statuses.end();
}

std::optional<seconds> requested_wait(const HttpReply& reply) {
  if (const auto value = reply.header("retry-after")) {
    if (const auto wait = parse_seconds(*value)) return wait;
    const std::time_t date = curl_getdate(value->c_str(), nullptr);
    if (date >= 0) return seconds(std::max<std::time_t>(date - std::time(nullptr), 0));
  }
  // Every reply may carry RateLimit, but only with 429 is it the reason for the failure.
  const std::string limit = reply.header("ratelimit").value_or("");
  const auto field = limit.find("t=");
  if (reply.status != 429 || field == std::string::npos) return std::nullopt;
  const std::string value = limit.substr(field + 2);
  return parse_seconds(value.substr(0, value.find_first_of(";,")));
}

std::optional<seconds> wait_before_retry(const HttpReply& reply, int failures) {
  if (!is_transient(reply) || failures > most_retries) return std::nullopt;
  const seconds wait = requested_wait(reply).value_or(seconds(1 << std::clamp(failures - 1, 0, 3)));
  return wait <= longest_wait ? std::optional(wait) : std::nullopt;
}

}  // namespace assay
