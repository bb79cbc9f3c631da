#include "assay/train/dataset.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "assay/base/hash.h"
#include "assay/base/log.h"
#include "assay/base/progress.h"
#include "assay/data/rows.h"
#include "assay/io/input/record_reader.h"
#include "assay/report/json_values.h"
#include "assay/train/row_encoder.h"

namespace assay {
namespace {

void refuse_bad_rows(const std::vector<std::string>& errors) {
  constexpr std::size_t most_listed = 20;
  if (errors.empty()) return;
  if (errors.size() == 1) throw Error("{}", errors[0]);
  for (std::size_t i = 0; i < std::min(errors.size(), most_listed); ++i) log_error(errors[i]);
  throw Error("{} rows are bad, so nothing was trained; mend or remove them", errors.size());
}

}  // namespace

Dataset read_dataset(std::span<const std::string> files, const TrainOptions& options,
                     const BaseModel* model) {
  const bool has_claims = options.learner.objective == Objective::classifier;
  Dataset data;
  RowEncoder encoder(options, model);
  std::uint64_t hash = 0;
  std::vector<std::string> errors;
  Progress progress("Reading");
  for (const std::string& file : files) {
    RecordReader reader(file, has_claims ? RecordKind::to_check : RecordKind::lesson,
                        options.reading.fields);
    while (const std::optional<Record> record = reader.next()) {
      progress.update(reader.fraction_read(), fmt::format("{} rows", ++data.rows));
      try {
        if (record->error) throw Error("{}", *record->error);
        hash = hash64(record->fields ? dump(*record->fields) : record->text, hash);
        encoder.add(*record, data.items);
      } catch (const Error& error) {
        const std::string cause = error.what();
        errors.push_back(record->error || cause.starts_with(record->place)
                             ? cause
                             : record->place + ": " + cause);
      }
    }
  }
  refuse_bad_rows(errors);
  data.overlong = encoder.report(data.items);
  data.fingerprint = fmt::format("{:016x}", hash);
  if (!files.empty() && data.rows == 0)
    throw Error("{} has no rows; give a file with some", fmt::join(files, ", "));
  if (!files.empty() && model && data.items.empty())
    throw Error("no row of {} fits; raise --max-length", fmt::join(files, ", "));
  return data;
}

Record completion_record(const Item& item, const FieldMap& map, std::string text, bool is_cut_off) {
  Json fields = item.fields;
  fields["response"] = std::move(text);
  fields["finish_reason"] = is_cut_off ? "length" : "stop";
  Record record{.id = item.place, .place = item.place};
  read_fields({std::move(fields), item.place}, RecordKind::completion, map, record);
  return record;
}

BatchOrder::BatchOrder(std::size_t items, const TrainOptions& options)
    : options_(&options),
      steps_per_epoch_(
          static_cast<std::int64_t>((items + options.batch_size - 1) / options.batch_size)),
      steps_(options.steps > 0
                 ? options.steps
                 : std::llround(std::ceil(options.epochs * static_cast<double>(steps_per_epoch_)))),
      order_(items) {}

std::span<const std::size_t> BatchOrder::batch(std::int64_t done) {
  if (epoch_ != done / steps_per_epoch_) {
    epoch_ = done / steps_per_epoch_;
    std::iota(order_.begin(), order_.end(), 0);
    if (!options_->keeps_order)
      shuffle(order_, hash64(fmt::format("epoch {}", epoch_), options_->learner.seed));
  }
  const auto rest = std::span(order_).subspan(done % steps_per_epoch_ * options_->batch_size);
  return rest.first(std::min(rest.size(), options_->batch_size));
}

}  // namespace assay
