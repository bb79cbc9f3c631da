#pragma once

#include <optional>
#include <string>

#include "assay/base/cpus.h"
#include "assay/model/generator/chat_client.h"
#include "assay/model/model_source.h"
#include "assay/report/index_report.h"

namespace assay {

struct CommonOptions {
  std::optional<OutputFormat> chosen_format;
  std::string output = "-";
  int threads = available_cpus();
  bool no_cache = false;
  std::int64_t seed = 0;
  ModelOptions models;
  RemoteOptions remote;

  RemoteOptions remote_options() const {
    RemoteOptions options = remote;
    options.use_cache = !no_cache;
    return options;
  }

  OutputFormat format(OutputFormat usual = OutputFormat::text) const {
    return chosen_format.value_or(output.ends_with(".jsonl") ? OutputFormat::jsonl : usual);
  }
};

}  // namespace assay
