#include "assay/data/condition.h"

#include <algorithm>
#include <ranges>

#include "assay/base/error.h"
#include "assay/io/ascii.h"

namespace assay {

std::unique_ptr<Pattern> pattern_of(std::string_view expression, std::string_view flag) {
  try {
    return std::make_unique<Pattern>(expression);
  } catch (const std::logic_error& error) {
    throw Error("{}: this is no regular expression ({}); mend it", flag, error.what());
  }
}

Condition::Condition(const std::string& text) {
  const std::size_t at = std::min(text.find_first_of("=!<>~"), text.size());
  for (const char* relation : {"=", "<", ">", "~", "!=", "<=", ">=", "!~"}) {
    if (std::string_view(text).substr(at).starts_with(relation)) relation_ = relation;
  }
  field_ = ascii::trim(std::string_view(text).substr(0, at));
  if (field_.empty() || relation_.empty())
    throw Error(
        "--where {}: give a field, one of = != < <= > >= ~ !~, and a value, as in band=hard", text);
  operand_ = text.substr(at + relation_.size());
  if (relation_.ends_with('~')) pattern_ = pattern_of(operand_, "--where " + text);
  if (relation_[0] != '<' && relation_[0] != '>') return;
  const std::optional<double> number = ascii::parse<double>(ascii::trim(operand_));
  if (!number) throw Error("--where {}: only numbers have an order; give one", text);
  number_ = *number;
}

bool Condition::holds_for(const Row& row) const {
  if (relation_[0] == '<' || relation_[0] == '>') {
    const double value = required_number(row, field_);
    if (value == number_) return relation_.ends_with('=');
    return (value < number_) == (relation_[0] == '<');
  }
  const std::string value = flat_text(&required_value(row, field_));
  const auto is_value = [&](const auto& part) {
    const std::string_view wanted = ascii::trim({part.begin(), part.end()});
    const std::optional<double> number = ascii::parse<double>(wanted);
    return wanted == value || (number && number == ascii::parse<double>(value));
  };
  const bool matches = pattern_ ? pattern_->occurs_in(value)
                                : std::ranges::any_of(std::views::split(operand_, ','), is_value);
  return matches != (relation_[0] == '!');
}

}  // namespace assay
