// Reading what `assay check` and `assay eval` wrote as JSON Lines.
#pragma once

#include <functional>

#include "assay/eval/evaluation.h"
#include "assay/io/rows/row.h"

namespace assay {

// True for the last line of an evaluation.
bool is_summary(const Json& line);

// A row that cannot be read comes with its error. Throws an Error if the file is of another kind.
void for_each_stored(const std::string& path, const std::function<void(Row)>& take);

// The same, where a row that cannot be read is an Error.
void for_each_whole(const std::string& path, const std::function<void(Row)>& take);

// True for a file, also a missing one, as against a model's id or folder.
bool names_file(const std::string& file_or_model);

// True if the file opens with an item of an evaluation, or its summary.
bool holds_evaluation(const std::string& path);

struct StoredEvaluation {
  Evaluation evaluation;
  Json summary;
};

StoredEvaluation read_evaluation(const std::string& path);

}  // namespace assay
