#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "assay/io/document.h"
#include "assay/io/message.h"

namespace assay {

// One thing to check. All its strings are valid UTF-8.
struct Record {
  std::string id;             // as given, else "FILE:LINE", or the path of a document
  bool id_is_number = false;  // then `id` is a JSON number, and results repeat it as one
  std::string place;          // "FILE:LINE" or a path, for messages
  std::string prompt;
  std::vector<std::string> titles;  // of the documents that it is about
  std::string history;              // earlier turns of a chat, oldest first
  std::string text;                 // the response or the claim
  bool whole_claim = false;         // `text` is one claim, to be checked whole
  // Absent when the record names no evidence; empty when it names an empty list.
  std::optional<std::vector<Document>> context;
  // Set when the record could not be read. It names the place, the cause and the remedy.
  std::optional<std::string> error;
  std::vector<Message> messages;                         // all turns, if it is a chat
  std::shared_ptr<const nlohmann::ordered_json> fields;  // as given; null for a document or a line
};

}  // namespace assay
