// `completion`.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <span>

#include "base/text.h"
#include "cli/commands.h"

namespace recolumn::cli {
namespace {

std::string WordsOf(const Command& command) {
  std::string words = "--help --json";
  for (const Option& option : command.options) {
    if (option.name.starts_with('-')) words += ' ' + option.name;
  }
  return words;
}

// Where it offers nothing, the shell offers files.
std::string BashScript(std::span<const Command> commands) {
  std::string names = "--help --version";
  std::string cases;
  for (const Command& command : commands) {
    names += ' ' + command.name;
    cases += fmt::format("    {}) offered='{}' ;;\n", command.name, WordsOf(command));
  }
  return fmt::format(R"(_recolumn() {{
  local typed=${{COMP_WORDS[COMP_CWORD]}} offered=
  if [ "$COMP_CWORD" -eq 1 ]; then
    offered='{}'
  elif [[ $typed == -* ]]; then case ${{COMP_WORDS[1]}} in
{}  esac fi
  COMPREPLY=($(compgen -W "$offered" -- "$typed"))
}}
complete -o default -F _recolumn recolumn
)",
                     names, cases);
}

std::string FishScript(std::span<const Command> commands) {
  std::string script;
  for (const Command& command : commands) {
    script += fmt::format("complete -c recolumn -n __fish_use_subcommand -f -a {} -d {}\n",
                          command.name, ShellWord(command.summary));
    for (const Option& option : command.options) {
      if (option.name.starts_with('-'))
        script += fmt::format("complete -c recolumn -n '__fish_seen_subcommand_from {}' -l {}{}\n",
                              command.name, option.name.substr(2),
                              option.kind == Option::Kind::kFlag ? "" : " -r");
    }
  }
  return script;
}

Result<ExitStatus> Run(const Arguments& arguments, const Context& /*context*/, Console& console) {
  const std::string shell = LowerCase(arguments.One("SHELL"));
  if (shell != "bash" && shell != "zsh" && shell != "fish")
    return Fail(ErrorKind::kUsage, "the shell is bash, zsh or fish");
  std::string script = (shell == "fish" ? FishScript : BashScript)(AllCommands());
  if (shell == "zsh")
    script.insert(0,
                  "autoload -Uz compinit bashcompinit\n(( $+functions[compdef] )) || "
                  "compinit\nbashcompinit\n");
  if (console.text()) console.Block(script);
  if (console.json()) console.Json({{"text", script}});
  return ExitStatus::kDone;
}

}  // namespace

Command CompletionCommand() {
  return {
      .name = "completion",
      .summary = "Print the script that completes commands and options in a shell",
      .options = {{"SHELL", Option::Kind::kOne, "", "bash, zsh or fish"}},
      .examples = {"recolumn completion bash > ~/.local/share/bash-completion/completions/recolumn",
                   "recolumn completion fish > ~/.config/fish/completions/recolumn.fish"},
      .run = Run};
}

}  // namespace recolumn::cli
