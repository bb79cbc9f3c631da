// Finding one's way in the tree of commands, and saying what is wrong with a command line.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace CLI {
class App;
class Error;
class Option;
}  // namespace CLI

namespace assay {

// The command that the first of `words` name, such as `train sft`, before any parsing.
const CLI::App& command_in(const CLI::App& app, std::span<const std::string> words);
// The one that a parse has reached.
const CLI::App& parsed_command(const CLI::App& app);
// "assay train sft".
std::string full_name(const CLI::App& command);

std::vector<const CLI::App*> commands_under(const CLI::App& command);
std::vector<std::string> command_names(const CLI::App& command);
// Each as "--name".
std::vector<std::string> flag_names(const CLI::App& command);
// The flag that a word such as "-o" or "--format=csv" gives, or null.
const CLI::Option* flag_in(const CLI::App& command, const std::string& word);

// With a suggestion for a misspelt flag or command, and the help to read.
std::string usage_fault(const CLI::App& app, const CLI::Error& error);

}  // namespace assay
