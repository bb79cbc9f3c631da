#pragma once

#include <string>
#include <string_view>

namespace assay {

// With every `old`, which is not empty, changed to `fresh`.
inline std::string replaced(std::string_view text, std::string_view old, std::string_view fresh) {
  std::string result;
  for (std::size_t at = text.find(old); at != std::string_view::npos; at = text.find(old)) {
    result.append(text.substr(0, at)).append(fresh);
    text.remove_prefix(at + old.size());
  }
  return result.append(text);
}

// A server of one's own is often given a key such as "x", which is no secret but a part of words.
inline std::string without_key(std::string_view text, std::string_view key) {
  constexpr std::size_t shortest_secret = 6;
  return key.size() < shortest_secret ? std::string(text) : replaced(text, key, "***");
}

}  // namespace assay
