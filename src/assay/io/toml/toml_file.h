// TOML as presets, recipes and a project's settings read it.
#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <string_view>

namespace assay {

// "origin:line".
std::string place_of(const std::string& origin, const toml::source_region& region);

// Throws an Error with the line for text that is not TOML, or whose "version" is another. A later
// version may have keys that this one does not know, so that check comes before any other.
toml::table read_toml(std::string_view text, const std::string& origin, int version);

// A text, a number or a switch as a word of a command. None for a list, a table or a date.
std::optional<std::string> word_of(const toml::node& node);

}  // namespace assay
