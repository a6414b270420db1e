#include "cli/commands.h"

#include "cli/perform.h"

namespace recolumn::cli {

Command AlterCommand();
Command CheckCommand();
Command CompactCommand();
Command CompletionCommand();
Command ConvertCommand();
Command CrawlCommand();
Command ExplainCommand();
Command ExportCommand();
Command HistoryCommand();
Command IngestCommand();
Command InspectCommand();
Command RepairCommand();
Command ResumeCommand();
Command RollbackCommand();
Command VacuumCommand();

std::vector<Command> AllCommands() {
  const auto on_spark = [](Command command) {
    command.options.append_range(SparkOptions());
    return command;
  };
  std::vector<Command> all = {InspectCommand(),          on_spark(CrawlCommand()),
                              on_spark(CheckCommand()),  ExplainCommand(),
                              on_spark(AlterCommand()),  on_spark(ConvertCommand()),
                              on_spark(RepairCommand()), on_spark(CompactCommand()),
                              on_spark(IngestCommand()), on_spark(ExportCommand()),
                              HistoryCommand(),          on_spark(ResumeCommand()),
                              RollbackCommand(),         VacuumCommand(),
                              CompletionCommand()};
  for (Command& command : all) command.options.append_range(ResourceOptions());
  return all;
}

}  // namespace recolumn::cli
