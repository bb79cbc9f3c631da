// `assay completion`. The scripts ask the program at each Tab, so they never go out of date.
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <map>

#include "assay/cli/command.h"
#include "assay/cli/flags.h"
#include "assay/cli/output.h"
#include "assay/cli/usage.h"
#include "assay/reward/preset_file.h"

namespace assay {
namespace {

constexpr const char* completion_examples = R"(Examples:
  echo 'source <(assay completion bash)' >> ~/.bashrc
  echo 'source <(assay completion zsh)' >> ~/.zshrc
  assay completion fish > ~/.config/fish/completions/assay.fish)";

// Where there is no candidate, each shell completes a file's name.
const std::map<std::string, const char*>& completion_scripts() {
  static const std::map<std::string, const char*> scripts = {{"bash", R"sh(_assay() {
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" completion bash -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _assay assay
)sh"},
                                                             {"zsh", R"sh(_assay() {
  local -a found=(${(f)"$(${~words[1]} completion zsh -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
compdef _assay assay
)sh"},
                                                             {"fish", R"sh(function __assay_words
  set -l words (commandline -opc) (commandline -ct | string collect --allow-empty)
  $words[1] completion fish -- $words[2..] 2>/dev/null
end
complete -c assay -n 'count (__assay_words) >/dev/null' -f -a '(__assay_words)'
)sh"}};
  return scripts;
}

// The help shows a flag's choices as "{a,b}".
std::vector<std::string> choices_of(const CLI::Option& option) {
  std::vector<std::string> choices;
  if (option.check_lname("preset")) {
    for (const auto& [name, text] : built_in_presets()) choices.push_back(name);
    return choices;
  }
  const std::string type = option.get_type_name();
  const std::size_t start = type.find('{');
  if (start == std::string::npos) return {};
  return CLI::detail::split(type.substr(start + 1, type.find('}') - start - 1), ',');
}

// The last of `words` is the one that is being typed.
std::vector<std::string> candidates_for(const CLI::App& app, std::vector<std::string> words) {
  const std::string typed = words.back();
  words.pop_back();
  const CLI::App& command = command_in(app, words);
  const bool follows_bare_flag = !words.empty() && words.back().find('=') == std::string::npos;
  const CLI::Option* flag = follows_bare_flag ? flag_in(command, words.back()) : nullptr;
  std::vector<std::string> names;
  if (flag && flag->get_items_expected_max() > 0) {
    names = choices_of(*flag);
  } else {
    names = typed.starts_with('-') ? flag_names(command) : command_names(command);
  }
  std::erase_if(names, [&](const std::string& name) { return !name.starts_with(typed); });
  return names;
}

}  // namespace

void add_completion_command(CLI::App& app, ExitStatus& status) {
  CLI::App& command = *app.add_subcommand("completion", "Print the script for a shell's Tab key");
  add_footer(command, completion_examples);
  const CLI::Option* shell = command.add_option("SHELL")
                                 ->required()
                                 ->check(CLI::IsMember(completion_scripts()))
                                 ->type_name("");
  const CLI::Option* words =
      command.add_option("WORDS")->expected(1, -1)->allow_extra_args()->group("");
  command.callback([shell, words, &app, &status] {
    Output output("-");
    if (words->count() == 0) {
      output.write(completion_scripts().at(shell->results().at(0)));
    } else {
      for (const std::string& name : candidates_for(app, words->results()))
        output.write(name + "\n");
    }
    status = ExitStatus::done;
  });
}

}  // namespace assay
