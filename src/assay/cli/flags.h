// Flags that several commands take, each defined once.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "assay/cli/options.h"
#include "assay/evidence/index/index.h"
#include "assay/model/generator/generator.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace assay {

// The upper end of a number that has no limit of its own.
constexpr double huge = 1e9;

// A flag that takes one value each time it is given.
CLI::Option* add_list(CLI::App& command, const char* flag, std::vector<std::string>& values,
                      const char* type, const std::string& help);

// --format and -o.
void add_output_flags(CLI::App& command, CommonOptions& options);
// --threads, --offline, --no-cache and --seed.
void add_run_flags(CLI::App& command, CommonOptions& options);
// Both of those.
void add_common_flags(CLI::App& command, CommonOptions& options);
// --precision and --device.
void add_compute_flags(CLI::App& command, CommonOptions& options);
// --base-url, --concurrency and --timeout.
void add_remote_flags(CLI::App& command, CommonOptions& options);
// --dense, --no-dense, --rerank and --reranker.
void add_search_flags(CLI::App& command, SearchOptions& options);
void add_field_flag(CLI::App& command, std::vector<std::string>& rules,
                    std::span<const std::string_view> roles);

void add_system_flag(CLI::App& command, std::string& system);
// --system, --temperature, --max-tokens and --thinking.
void add_reply_flags(CLI::App& command, GenerateRequest& request, std::string& system);
// --fail-under, --baseline and --fail-on-new.
void add_gate_flags(CLI::App& command, GateOptions& options);

// Shown under the flags, as it is written.
void add_footer(CLI::App& command, const std::string& text);

}  // namespace assay
