#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

// For the words of formats and protocols, which no locale may change.
namespace assay::ascii {

inline constexpr std::string_view white_space = " \t\r\n";

inline std::string_view trim(std::string_view text, std::string_view padding = white_space) {
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

// Nothing unless all of `text` is one number that fits the type.
template <typename Number>
std::optional<Number> parse(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace assay::ascii
