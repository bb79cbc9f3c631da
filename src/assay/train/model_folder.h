// Models as transformers and PEFT load them. A folder appears whole, or not at all.
#pragma once

#include "assay/tensor/learn/learner.h"
#include "assay/train/base_model.h"

namespace assay {

// The small files beside the weights, by name. Make them before the work, which they could fail.
using ModelTexts = std::map<std::string, std::string>;

ModelTexts texts_for(const BaseModel& model, const TrainOptions& options, const Learner& learner);
void write_trained(const std::filesystem::path& folder, const ModelTexts& texts,
                   const Learner& learner);

// `adapter` is a folder, that of a run, or a Hugging Face id.
void merge_adapter(std::string adapter, const Catalogue& catalogue, const HubOptions& hub,
                   Precision precision, const std::filesystem::path& folder);

}  // namespace assay
