// The output of `assay generate`.
#pragma once

#include "assay/io/input/record.h"
#include "assay/model/generator/generator.h"

namespace assay {

// Of one record.
struct Samples {
  std::vector<Reply> replies;  // empty ones, if it failed
  std::vector<std::pair<std::string, double>> choices;
  std::optional<std::string> error;
};

// One line for each reply: the record as it was given, with the reply's fields.
std::string sample_lines(const Record& record, const Samples& samples);
std::string sample_texts(const Record& record, const Samples& samples);

}  // namespace assay
