#pragma once

#include "assay/io/document.h"
#include "assay/io/format.h"
#include "assay/io/pages/page_writer.h"

namespace assay {

// The rest of a stream as one text: a page converted, and anything else as it is.
Converted read_text(ByteStream& stream, Format format);

// The same as evidence, with a title: from the file's properties, its opening lines or its name.
Document read_single_document(ByteStream& stream, Format format);

}  // namespace assay
