#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

struct ProgramLimits {
  std::size_t output_bytes;
  std::chrono::seconds silence;
};

struct ProgramOutcome {
  enum class End { exited, crashed, too_much_output, too_slow };

  End end = End::exited;
  int status = 0;
  std::string output;
  std::string messages;  // the start of its standard error
};

// The helper program `name` that was installed with assay, or else the one on the PATH.
std::filesystem::path helper_program(const std::string& name);

// Runs `program`, without a shell, on `input`. Throws an Error if it cannot be started.
ProgramOutcome run_program(const std::filesystem::path& program, std::vector<std::string> arguments,
                           std::string_view input, const ProgramLimits& limits);

}  // namespace assay
