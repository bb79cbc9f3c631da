// What the steps of `assay data` have in common.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "assay/cli/command.h"
#include "assay/cli/options.h"
#include "assay/data/mapping.h"

namespace assay {

struct DataStep {
  std::vector<std::string> files;
  std::string dropped;
  Layout layout = Layout::plain;
  std::string system;
  CommonOptions common;
  Drops drops;

  Rows rows() const { return read_rows(files); }
  std::uint64_t seed() const { return common.seed; }
};

struct StepHelp {
  const char* name;
  const char* purpose;
  const char* input;  // null for a step without FILE
  const char* example;
};

// Adds the subcommand with the usual flags. `make` runs once they are parsed.
CLI::App& add_data_step(CLI::App& data, const StepHelp& help, const std::shared_ptr<DataStep>& step,
                        std::function<Rows()> make);

// The same, for a step whose options derive from DataStep and outlive the call.
template <typename Options, typename Make>
std::pair<CLI::App&, Options&> add_step(CLI::App& data, const StepHelp& help, Make make) {
  const auto options = std::make_shared<Options>();
  return {add_data_step(data, help, options, [options, make] { return make(*options); }), *options};
}

// Whole or not at all, unless `path` is "-" or a device.
void write_rows(const std::string& path, const Rows& rows);

// Counts with the tokenizer of `model`, or without one in words.
std::function<std::size_t(std::string_view)> length_counter(const std::string& model,
                                                            const HubOptions& hub);

void add_sample_steps(CLI::App& data);
void add_row_steps(CLI::App& data);
void add_source_steps(CLI::App& data);

}  // namespace assay
