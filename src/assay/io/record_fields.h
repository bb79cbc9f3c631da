#pragma once

#include "assay/io/lenient_json.h"
#include "assay/io/record.h"

namespace assay {

// Fills `record` from an object, or from an array of chat messages. Throws an Error with the
// cause and the remedy if there is nothing to check; the id is set by then.
void read_fields(const Json& json, Record& record);

}  // namespace assay
