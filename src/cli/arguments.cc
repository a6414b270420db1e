#include "cli/arguments.h"

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "base/version.h"
#include "database/address.h"

namespace recolumn::cli {
namespace {

constexpr const char* kAbout =
    "Change Parquet, ORC and text tables exactly, reversibly and near the speed of a copy.";
constexpr const char* kFooter =
    "TABLE is a folder, one file, or a .sql file that holds its CREATE TABLE statement.\n\n"
    "Examples:\n"
    "  recolumn check orders.sql\n"
    "  recolumn alter ./orders \"ALTER COLUMN price TYPE decimal(12,2)\" --dry-run\n"
    "  recolumn rollback ./orders\n\n"
    "Exit status: 0 done or clean; 1 findings or a refusal; 2 a wrong call or a failure;\n"
    "3 a run is unfinished. With 1 and 2, nothing was changed.";

void AddOption(CLI::App& parser, const Option& option) {
  if (option.kind == Option::Kind::kFlag) {
    parser.add_flag(option.name, std::string(option.help))->disable_flag_override();
    return;
  }
  CLI::Option* added = parser.add_option(option.name)->description(option.help);
  added->type_name(option.value_name);
  const bool is_positional = !option.name.starts_with('-');
  added->required(is_positional);
  if (option.kind != Option::Kind::kMany) return;
  added->take_all();
  if (is_positional) added->expected(1, -1);
}

void AddCommand(CLI::App& program, const Command& command) {
  CLI::App& parser = *program.add_subcommand(command.name, command.summary);
  for (const Option& option : command.options) AddOption(parser, option);
  parser.add_flag("--json", "Print one JSON object on standard output");
  parser.footer("Examples:\n  " + Join(command.examples, "\n  "));
}

Arguments ArgumentsOf(const CLI::App& parser, const Command& command) {
  std::map<std::string, std::vector<std::string>> values;
  for (const Option& option : command.options) {
    const CLI::Option* parsed = parser.get_option(option.name);
    if (parsed->count() > 0) values[option.name] = parsed->results();
  }
  return Arguments(std::move(values));
}

std::unexpected<Error> WrongCall(const CLI::App& program, std::span<const Command> commands,
                                 std::span<const char* const> words, const std::string& what) {
  if (!program.get_subcommands().empty()) {
    return Fail(ErrorKind::kUsage, what,
                "see `recolumn " + program.get_subcommands()[0]->get_name() + " --help`");
  }
  if (words.size() < 2 || words[1][0] == '-') {
    return Fail(ErrorKind::kUsage, "a command comes first", "see `recolumn --help`");
  }
  std::vector<std::string> names;
  for (const Command& command : commands) names.push_back(command.name);
  return Fail(ErrorKind::kUsage,
              std::string("there is no command \"") + database::WithoutPasswords(words[1]) + "\"",
              "did you mean `" + Nearest(words[1], names) + "`? See `recolumn --help`");
}

}  // namespace

Result<Call> ParseCall(std::span<const Command> commands, std::span<const char* const> words) {
  if (words.size() >= 2 && std::string_view(words[1]) == "help") {
    std::vector<const char*> asked = {words[0]};
    if (words.size() > 2 && std::string_view(words[2]) != "help") asked.push_back(words[2]);
    asked.push_back("--help");
    return ParseCall(commands, asked);
  }
  Call call;
  CLI::App program(kAbout, "recolumn");
  program.get_formatter()->enable_footer_formatting(false);
  program.get_formatter()->enable_description_formatting(false);
  program.set_version_flag("--version", "recolumn " + Version());
  program.require_subcommand(1);
  for (const Command& command : commands) AddCommand(program, command);
  program.add_flag("--json")->group("");
  program.footer(kFooter);
  try {
    program.parse(words.size(), words.data());
  } catch (const CLI::CallForHelp&) {
    return Call{.text = program.help()};
  } catch (const CLI::CallForVersion&) {
    return Call{.text = program.version()};
  } catch (const CLI::ParseError& error) {
    return WrongCall(program, commands, words, database::WithoutPasswords(error.what()));
  }
  const CLI::App& parser = *program.get_subcommands()[0];
  call.command = &*std::ranges::find(commands, parser.get_name(), &Command::name);
  call.arguments = ArgumentsOf(parser, *call.command);
  return call;
}

std::optional<int64_t> ParseSize(std::string text) {
  int64_t size = 0;
  const bool is_size =
      CLI::AsSizeValue(false)(text).empty() && CLI::detail::lexical_cast(text, size);
  return is_size ? std::optional(size) : std::nullopt;
}

}  // namespace recolumn::cli
