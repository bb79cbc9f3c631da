#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "assay/text/span.h"

namespace assay {

inline nlohmann::ordered_json json_of(Span span) { return {span.begin, span.end}; }

// A file's name, in an id or a message, need not be UTF-8.
inline std::string dump(const nlohmann::ordered_json& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace);
}

// `fields`, which is not empty, after the id. A number goes out as it came in, however long.
inline std::string line_with_id(const std::string& id, bool is_number,
                                const nlohmann::ordered_json& fields) {
  return "{\"id\":" + (is_number ? id : dump(id)) + "," + dump(fields).substr(1) + "\n";
}

}  // namespace assay
