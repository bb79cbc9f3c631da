#include "assay/io/input/labels.h"

#include "assay/base/error.h"
#include "assay/io/ascii.h"
#include "assay/io/input/fields.h"
#include "assay/text/scan.h"

namespace assay {

bool is_labelled_true(const Record& record) {
  static const scan::WordSet true_labels(
      "consistent entailment faithful supported supports true yes");
  static const scan::WordSet false_labels(
      "contradicted contradiction false hallucinated inconsistent neutral no not_supported "
      "notmentioned partially_supported refuted refutes unsupported unverifiable");
  const std::string label(scan::trim(record.fields ? as_text(field(*record.fields, "label")) : ""));
  if (const auto number = ascii::parse<double>(label); number == 0 || number == 1)
    return number == 1;
  if (true_labels.has(label) || false_labels.has(label)) return true_labels.has(label);
  throw Error(R"({}: the "label" is {}; give "supported" or "unsupported")", record.place,
              label.empty() ? "missing" : '"' + label + '"');
}

}  // namespace assay
