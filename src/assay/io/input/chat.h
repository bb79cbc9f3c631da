// Chats as OpenAI, Anthropic, Ragas, LangChain and ShareGPT write them.
#pragma once

#include "assay/io/input/record.h"
#include "assay/io/lenient_json.h"

namespace assay {

bool is_chat(const Json* value);
bool ends_with_answer(const Json* chat);

// The last assistant turn becomes the text, unless the record has a response of its own. Other
// assistant turns are history, and the rest evidence. Throws an Error if there is no text.
void read_chat(const Json& messages, bool has_response, Record& record);

}  // namespace assay
