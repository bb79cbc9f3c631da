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
  // The same bytes into a file or a pipe, but none that could steer a terminal.
  void write_untrusted(std::string_view text);
  // Colour and wrapping for a terminal, unless NO_COLOR forbids the colour.
  TextStyle style() const;

 private:
  std::string path_;
  std::FILE* stream_;
};

// For what is of no use in part. If this fails, an earlier file at `path` stays as it was.
void write_whole(const std::string& path, std::string_view text);

// Throws now the Error that writing to `output` would, and leaves what is there as it is.
void require_writable(const std::string& output);

// Throws an Error if the two paths are one file.
void refuse_to_overwrite(const std::string& output, const std::string& input);

void warn_of_title_fallbacks(std::size_t count);

}  // namespace assay
