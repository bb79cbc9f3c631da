#include "assay/server/routes.h"

#include "assay/base/log.h"
#include "assay/base/stopwatch.h"
#include "assay/report/html.h"
#include "assay/report/json_values.h"
#include "assay/server/access.h"
#include "assay/server/bodies.h"
#include "assay/server/openrlhf.h"

namespace assay {
namespace {

// The queue holds the bytes of this many bodies of the largest size.
constexpr std::size_t largest_bodies = 4;

const NamedValues methods = {
    {"/", "GET"},          {"/health", "GET"},     {"/openapi.json", "GET"}, {"/metrics", "GET"},
    {"/v1/check", "POST"}, {"/v1/reward", "POST"}, {"/get_reward", "POST"},  {"/v1/text", "POST"}};

const NamedValues api_files = {
#include "api.inc"
};

Outgoing refusal(int status, const char* message, const std::string& path) {
  Outgoing outgoing{status, dump({{"error", message}})};
  if (status == 429) outgoing.headers["Retry-After"] = "1";
  if (status == 405) outgoing.headers["Allow"] = methods.at(path);
  if (status == 401) outgoing.headers["WWW-Authenticate"] = "Bearer";
  return outgoing;
}

}  // namespace

Routes::Routes(const ServerOptions& options, Service& service, FieldMap fields,
               const VerdictCache& cache)
    : options_(&options),
      service_(&service),
      fields_(std::move(fields)),
      cache_(&cache),
      queue_(options.places, largest_bodies * options.body_bytes) {}

Outgoing Routes::answer(const Incoming& request) {
  const Stopwatch watch;
  const std::string method = value_named(methods, request.path);
  Outgoing outgoing;
  try {
    refuse_other_sites(request, !options_->api_key.empty());
    if (method.empty()) throw Refusal(404, "there is no such route; see /openapi.json");
    if (method != (request.method == "HEAD" ? "GET" : request.method))
      throw Refusal(405, "this route takes {}; use that", method);
    if (method == "POST" || request.path == "/metrics") require_key(request, options_->api_key);
    outgoing = method == "GET" ? get(request) : Outgoing{.body = dump(post(request))};
  } catch (const Refusal& refused) {
    if (refused.status == 500) log_error(refused.what());
    outgoing = refusal(refused.status, refused.what(), request.path);
  } catch (const std::exception& error) {
    log_error(error.what());
    outgoing = refusal(500, error.what(), request.path);
  }
  outgoing.headers.insert({{"X-Content-Type-Options", "nosniff"},
                           {"X-Frame-Options", "DENY"},
                           {"Cache-Control", "no-store"}});
  metrics_.count_request(method.empty() ? "other" : request.path, outgoing.status, watch.seconds());
  return outgoing;
}

Outgoing Routes::get(const Incoming& request) const {
  if (request.path == "/") return {.body = html_of_app(), .type = "text/html; charset=utf-8"};
  if (request.path == "/openapi.json") return {.body = api_files.at("openapi")};
  if (request.path == "/metrics")
    return {.body = metrics_.text(queue_, *cache_), .type = "text/plain; version=0.0.4"};
  return {.body = dump({{"status", "ok"},
                        {"needs_key", !options_->api_key.empty()},
                        {"has_evidence", service_->has_evidence()},
                        {"presets", service_->preset_names()}})};
}

Json Routes::post(const Incoming& request) {
  std::string bytes = request.read_body();
  const WorkQueue::Ticket ticket(queue_, bytes.size());
  if (request.path == "/v1/text") {
    const std::string name = value_named(request.query, "name");
    return document_in(name.empty() ? "upload" : name, std::move(bytes), options_->body_bytes);
  }
  Json body = json_body(bytes);
  const std::string preset = body.contains("preset") ? as_text(field(body, "preset"))
                                                     : value_named(request.query, "preset");
  if (request.path == "/get_reward") {
    return reply_to_openrlhf(rewards(request, records_from_openrlhf(body), preset)["results"],
                             options_->fallback_reward);
  }
  if (request.path == "/v1/reward") return rewards(request, std::move(body["records"]), preset);
  Json lines = queue_.run(
      service_->check(records_in(std::move(body["records"]), RecordKind::to_check, fields_)));
  count(request, lines);
  return {{"results", std::move(lines)}};
}

Json Routes::rewards(const Incoming& request, Json records, const std::string& preset) {
  Json reply = queue_.run(
      service_->reward(records_in(std::move(records), RecordKind::completion, fields_), preset));
  count(request, reply["results"]);
  return reply;
}

void Routes::count(const Incoming& request, const Json& lines) {
  const std::size_t failed =
      std::ranges::count_if(lines, [](const Json& line) { return line.contains("error"); });
  metrics_.count_records(request.path, lines.size() - failed, failed);
}

}  // namespace assay
