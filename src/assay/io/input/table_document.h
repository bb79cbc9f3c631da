#pragma once

#include "assay/io/document.h"

namespace assay {

// Reads the text as CSV or TSV. Each row becomes a unit that names its columns and their units,
// and what stands above the header becomes the title. An empty or null cell says nothing.
void read_as_table(Document& document);

}  // namespace assay
