// Asking again until a reply can be used.
#pragma once

#include "assay/model/generator/generator.h"

namespace assay {

using Attempt = std::function<Task<std::vector<Reply>>(GenerateRequest, int number)>;

// The first of three replies that is whole and passes the request's test. Later ones are sampled,
// and get more room if the last was cut off. Otherwise it throws an Error that quotes the last.
Task<Reply> usable_reply(Generator& generator, GenerateRequest request);
// The same, for one who sends the requests itself.
Task<Reply> usable_reply(std::string model, GenerateRequest request, Attempt attempt);

}  // namespace assay
