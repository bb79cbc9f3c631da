// Each throws an Error that starts with `name` if the bytes cannot be read.
#pragma once

#include <string>
#include <string_view>

#include "assay/io/pages/page_writer.h"

namespace assay {

// Without scripts, navigation, forms and what is hidden.
Converted convert_html(const std::string& name, std::string_view bytes);

// The body as it reads with all tracked changes accepted, and then its notes.
Converted convert_docx(const std::string& name, std::string_view bytes);

// Pages are parted by form feeds. Those without text are named in a warning.
Converted convert_pdf(const std::string& name, std::string_view bytes);

}  // namespace assay
