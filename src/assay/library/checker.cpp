// libassay: what the server computes, without HTTP.
#include <CLI/CLI.hpp>
#include <future>

#include "assay/assay.h"
#include "assay/async/workers.h"
#include "assay/cli/service_setup.h"
#include "assay/report/json_values.h"
#include "assay/server/bodies.h"
#include "assay/server/work_queue.h"

namespace assay::api {
namespace {

ServiceOptions options_of(const std::vector<std::string>& flags) {
  ServiceOptions options;
  CLI::App app;
  app.set_help_flag();
  add_service_flags(app, options);
  try {
    app.parse(std::vector(flags.rbegin(), flags.rend()));
  } catch (const CLI::ParseError& error) {
    throw Error("{}; `assay serve --help` lists the flags", error.what());
  }
  return options;
}

Result result_of(const Json& line) {
  Result result{.status = line["status"], .error = line.value("error", ""), .json = dump(line)};
  if (line["support"].is_number()) result.support = line["support"].get<double>();
  for (const Json& fields : line["claims"]) {
    Claim claim{fields["text"], fields["span"][0], fields["span"][1], fields["verdict"],
                fields["support"]};
    for (const Json& each : fields["evidence"])
      claim.evidence.push_back({each["source"], each["quote"]});
    result.claims.push_back(std::move(claim));
  }
  return result;
}

}  // namespace

class Checker::Engine {
 public:
  explicit Engine(const std::vector<std::string>& flags)
      : options_(options_of(flags)), fields_(options_.fields, reward_roles) {
    std::future<void> loading = loaded_.get_future();
    thread_ = std::jthread([this](const std::stop_token& stop) { compute(stop); });
    loading.get();
  }

  Json check(Json records) const {
    return queue_->run(
        service_->check(records_in(std::move(records), RecordKind::to_check, fields_)));
  }

  Json reward(Json records, const std::string& preset) const {
    return queue_->run(
        service_->reward(records_in(std::move(records), RecordKind::completion, fields_), preset));
  }

 private:
  void compute(const std::stop_token& stop) {
    std::optional<ServiceSetup> setup;
    try {
      service_ = &setup.emplace(options_, presets_of(options_)).service();
    } catch (...) {
      loaded_.set_exception(std::current_exception());
      return;
    }
    // Callers wait for their answers, so the queue needs no bound.
    queue_ = std::make_unique<WorkQueue>(SIZE_MAX, SIZE_MAX);
    loaded_.set_value();
    std::promise<void> closed;
    const std::stop_callback closing(stop, [&] { closed.set_value(); });
    Workers waiting(1);
    wait_for(waiting.run([&] { closed.get_future().wait(); }));
  }

  ServiceOptions options_;
  FieldMap fields_;
  std::promise<void> loaded_;
  Service* service_ = nullptr;
  std::unique_ptr<WorkQueue> queue_;
  std::jthread thread_;  // last, so that it ends first
};

Checker::Checker(const std::vector<std::string>& flags)
    : engine_(std::make_unique<Engine>(flags)) {}

Checker::~Checker() = default;

std::vector<Result> Checker::check(const std::vector<Record>& records) const {
  Json list = Json::array();
  for (const Record& record : records) {
    Json fields = {{"response", record.response}, {"prompt", record.prompt}};
    if (!record.context.empty()) fields["context"] = record.context;
    list.push_back(std::move(fields));
  }
  // Read as a request is, so that text that is not UTF-8 meets the same rules.
  std::vector<Result> results;
  for (const Json& line : engine_->check(Json::parse(dump(list))))
    results.push_back(result_of(line));
  return results;
}

std::string Checker::check_json(const std::string& body) const {
  return dump({{"results", engine_->check(std::move(json_body(body)["records"]))}});
}

std::string Checker::reward_json(const std::string& body) const {
  Json request = json_body(body);
  const std::string preset = as_text(field(request, "preset"));
  return dump(engine_->reward(std::move(request["records"]), preset));
}

}  // namespace assay::api
