#include "cli/commands.h"

namespace recolumn::cli {

Command AlterCommand();
Command CheckCommand();
Command ConvertCommand();
Command CrawlCommand();
Command ExplainCommand();
Command HistoryCommand();
Command InspectCommand();
Command RepairCommand();
Command ResumeCommand();
Command RollbackCommand();
Command VacuumCommand();

std::vector<Command> AllCommands() {
  return {
      InspectCommand(), CrawlCommand(),    CheckCommand(),  ExplainCommand(),
      AlterCommand(),   ConvertCommand(),  RepairCommand(), HistoryCommand(),
      ResumeCommand(),  RollbackCommand(), VacuumCommand(),
  };
}

}  // namespace recolumn::cli
