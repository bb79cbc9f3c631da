#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "assay/report/report.h"

namespace assay {

// Where results go: a file, or standard output for "-". Each write is flushed, so a reader sees
// results as they come and an interrupted run keeps those that it had.
class Output {
 public:
  explicit Output(std::string path);
  ~Output();
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  void write(std::string_view text);
  // Colour and wrapping for a terminal, unless NO_COLOR forbids the colour.
  TextStyle style() const;

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::FILE* stream_;
};

}  // namespace assay
