#pragma once

#include <string>

namespace assay {

// One turn of a chat.
struct Message {
  std::string role;  // "system", "user", "assistant" or "tool"
  std::string content;
};

}  // namespace assay
