#pragma once

#include "assay/io/input/record.h"

namespace assay {

// By its field "label", such as "supported", "contradicted", 1 or false. Throws an Error with the
// record's place if there is none, or an unknown one.
bool is_labelled_true(const Record& record);

}  // namespace assay
