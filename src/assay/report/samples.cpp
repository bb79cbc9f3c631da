#include "assay/report/samples.h"

#include "assay/base/log.h"
#include "assay/io/lenient_json.h"
#include "assay/report/json_values.h"

namespace assay {
namespace {

Json fields_of(const Record& record) {
  if (!record.fields) return record.error ? Json::object() : Json{{"prompt", record.prompt}};
  Json fields = record.fields->is_object() ? *record.fields : Json{{"messages", *record.fields}};
  // Those of an earlier run would pass for this one's.
  if (fields.contains("finish_reason")) {
    for (const char* key : {"sample", "reasoning", "logprobs", "choices", "error"})
      fields.erase(key);
  }
  return fields;
}

}  // namespace

std::string sample_lines(const Record& record, const Samples& samples) {
  Json given = fields_of(record);
  // With --field id=NAME, a field "id" is the user's own.
  if (given.contains("id") && given["id"].is_null()) given.erase("id");
  std::string lines;
  for (std::size_t i = 0; i < samples.replies.size(); ++i) {
    const Reply& reply = samples.replies[i];
    Json line = given;
    line["response"] = samples.error ? Json() : Json(reply.text);
    line["finish_reason"] = samples.error ? "error" : reply.finish_reason;
    if (samples.replies.size() > 1) line["sample"] = i;
    if (!reply.reasoning.empty()) line["reasoning"] = reply.reasoning;
    for (const ScoredToken& token : reply.tokens)
      line["logprobs"].push_back({{"token", token.text}, {"logprob", token.log_probability}});
    if (!samples.choices.empty()) line["choices"] = Json::object();
    for (const auto& [label, probability] : samples.choices) line["choices"][label] = probability;
    if (samples.error) line["error"] = *samples.error;
    lines += line.contains("id") ? dump(line) + "\n"
                                 : line_with_id(record.id, record.id_is_number, line);
  }
  return lines;
}

std::string sample_texts(const Record& record, const Samples& samples) {
  if (samples.error)
    return fmt::format("==> {} <==\nfailed: {}\n\n", printable(record.id), *samples.error);
  std::string text;
  for (std::size_t i = 0; i < samples.replies.size(); ++i) {
    text += fmt::format("==> {}{} <==\n{}\n", printable(record.id),
                        samples.replies.size() > 1 ? fmt::format(", sample {}", i) : "",
                        samples.replies[i].text);
    for (const auto& [label, probability] : samples.choices)
      text += fmt::format("  {:.4f}  {}\n", probability, label);
    text += "\n";
  }
  return text;
}

}  // namespace assay
