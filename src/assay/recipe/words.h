// A stage's command as words. No shell ever reads it.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace assay {

using CommandWords = std::vector<std::string>;

// At white space. '…' keeps its text, and "…" also reads \n, \" and \\. Throws an Error for a quote
// that is not closed.
CommandWords split_words(std::string_view text);

// As a shell would need them.
std::string command_line(std::span<const std::string> words);

// `word` with what `value_of` gives for each ${name}. "$$" is left as it is.
std::string with_values(std::string_view word,
                        const std::function<std::string(const std::string&)>& value_of);
// These two write "$" as "$$", and back.
std::string escaped(std::string_view text);
std::string unescaped(std::string_view text);

// The one of `known` that `name` may be a slip for.
std::optional<std::string> likely_meant(const std::string& name,
                                        std::span<const std::string> known);
// "did you mean X?" for a name that is close, else a list of them all.
std::string advice_on(const std::string& name, std::span<const std::string> known);

}  // namespace assay
