#include "assay/cli/options.h"

#include <array>

#include "assay/text/scan.h"

namespace assay {

const char* name_of(OutputFormat format) {
  constexpr std::array names = {"text", "jsonl", "html", "csv", "junit"};
  return names.at(static_cast<std::size_t>(format));
}

OutputFormat CommonOptions::format(OutputFormat usual) const {
  if (chosen_format) return *chosen_format;
  for (const OutputFormat each : formats) {
    const std::string extension = each == OutputFormat::junit ? "xml" : name_of(each);
    if (each != OutputFormat::text && scan::ascii_lower(output).ends_with("." + extension))
      return each;
  }
  return usual;
}

}  // namespace assay
