// Fields are found by name without regard to case, spaces, hyphens and underscores.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assay/io/lenient_json.h"

namespace assay {

using Names = std::span<const std::string_view>;

bool same_name(std::string_view one, std::string_view other);
bool is_among(std::string_view name, Names names);

// Null if `object` is none or lacks the field. The value found may be JSON's null.
const Json* entry(const Json& object, std::string_view name);
// Null also if the value is null.
const Json* field(const Json& object, std::string_view name);
// That of the first of `names` that is there, and not null.
const Json* first_field(const Json& object, Names names);

// A string as it is, nothing for null, and anything else as JSON.
std::string as_text(const Json* value);

// The user's own names for fields, from `--field ROLE=NAME`.
class FieldMap {
 public:
  FieldMap() = default;
  // Throws an Error for a rule of another form, or with a role that is not among `roles`.
  FieldMap(std::span<const std::string> rules, Names roles);

  bool maps(const std::string& role) const { return names_.contains(role); }
  bool is_name_of(const std::string& role, std::string_view name) const;
  bool has(const Json& object, const std::string& role) const;
  // One for each rule, and null for a null. "a.b" reaches into an object.
  // Throws an Error if a name is not there.
  std::vector<const Json*> values(const Json& object, const std::string& role) const;
  // The user's field if there is a rule, else the first of `usual`.
  const Json* value_or(const Json& object, const std::string& role, Names usual) const;

  // Differs if the rules do.
  std::string signature() const;

 private:
  std::multimap<std::string, std::string> names_;
};

// For a message: [a, b (null)].
std::string list_fields(const Json& object);

}  // namespace assay
