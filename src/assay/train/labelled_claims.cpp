#include "assay/train/labelled_claims.h"

#include <algorithm>

#include "assay/evidence/json_units.h"
#include "assay/evidence/premises.h"
#include "assay/io/input/labels.h"
#include "assay/io/input/record_values.h"
#include "assay/text/scan.h"

namespace assay {

VerdictLabel label_of_claim(const Record& record, const FieldMap& map) {
  const auto has_text = [](const Document& item) { return scan::has_words(item.text); };
  if (!record.context || std::ranges::none_of(*record.context, has_text))
    throw Error(R"(there is no evidence; put it in "evidence", or give --field context=NAME)");
  const bool is_true = is_labelled_true(record, map);
  constexpr std::array<std::string_view, 2> names = {"label", "gold_label"};
  return VerdictLabel::in(as_text(value_in(record, map, "label", names)))
      .value_or(VerdictLabel{is_true});
}

std::vector<bool> outputs_meaning(const VerdictLabel& label, const BaseModel& model) {
  const NliLabels& labels = model.pairs->labels;
  const std::size_t count = model.config().labels().size();
  const std::optional<std::size_t> contradiction = labels.contradiction();
  std::vector<bool> outputs(count, !label.is_true);
  outputs[labels.support()] = label.is_true;
  if (!label.verdict || !contradiction || count < 3) return outputs;
  if (label.verdict == Verdict::contradicted) outputs.assign(count, false);
  outputs[*contradiction] = label.verdict == Verdict::contradicted;
  return outputs;
}

ClaimInput input_of_claim(const Record& record, const BaseModel& model) {
  constexpr std::size_t bytes_per_token = 5;
  constexpr std::size_t least_bytes = 100;
  const InputLayout& layout = model.pairs->layout;
  const std::vector<Document> documents = record.context.value_or(std::vector<Document>());
  std::string whole;
  for (const Document& item : documents)
    whole +=
        (whole.empty() ? "" : "\n") + (item.title.empty() ? "" : item.title + "\n") + item.text;
  ClaimInput input{layout.encode(whole, record.text)};
  // A checker never sees JSON as it is written, only as sentences.
  const auto is_json = [](const Document& item) { return read_json_units(item.text).has_value(); };
  if (input.tokens.ids.size() <= model.max_length && std::ranges::none_of(documents, is_json))
    return input;

  const Library library(documents);
  const Shelf shelf{&library};
  for (std::size_t bytes = bytes_per_token * model.max_length; bytes >= least_bytes;
       bytes -= bytes / 6) {
    const Scope scope{.matches = 12, .bytes = bytes, .bytes_with_neighbours = bytes};
    for (const Premise& premise : select_premises({&shelf, 1}, record.text, {&scope, 1})) {
      const auto is_left_out = [&](const Passage& passage) {
        return premise.text.find(passage.text) == std::string::npos;
      };
      input = {layout.encode(premise.text, record.text),
               std::ranges::any_of(library.passages(), is_left_out)};
    }
    if (input.tokens.ids.size() <= model.max_length) break;
  }
  return input;
}

}  // namespace assay
