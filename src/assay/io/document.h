#pragma once

#include <string>
#include <vector>

#include "assay/text/place.h"
#include "assay/text/units.h"

namespace assay {

// A text that can serve as evidence, or an excerpt of one.
struct Document {
  std::string source;  // an id, a path or an address, else "context[i]"
  std::string title;   // may be empty
  std::string text;    // valid UTF-8
  Place start;         // of `text` within the source

  std::vector<std::string> aliases;  // other titles that a record may know it by
  std::string section;               // the headings above an excerpt
  // How `text` reads, where the text alone does not tell: a table's rows, or an excerpt's units.
  std::vector<Unit> units;
};

}  // namespace assay
