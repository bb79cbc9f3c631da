#pragma once

#include <functional>
#include <memory>

#include "assay/io/rows/row.h"

namespace assay {

// True for an object that is one row of the kind that its reader wants.
using IsRow = std::function<bool(const Json&)>;

// The rows, if `json` holds many: under a key such as "data", or column by column as pandas and
// Hugging Face datasets keep them.
std::optional<std::vector<Json>> rows_within(const Json& json, const IsRow& is_row);

// The rows of two data sets whose layout others have taken up.
std::optional<std::vector<Json>> squad_paragraphs(const Json& json);
std::optional<std::vector<Json>> squad_questions(const Json& json);
std::optional<std::vector<Json>> contract_nli_claims(const Json& json);

using Unpack = std::function<std::optional<std::vector<Json>>(const Json&)>;

// `rows`, with each that `unpack` finds others in replaced by those. Their places end in "#N".
std::unique_ptr<RowReader> unpacking(std::unique_ptr<RowReader> rows, Unpack unpack);

}  // namespace assay
