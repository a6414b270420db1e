#include "cli/commands.h"

namespace recolumn::cli {

Command AlterCommand();
Command CheckCommand();
Command CompactCommand();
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
  return {
      InspectCommand(), CrawlCommand(),  CheckCommand(),    ExplainCommand(), AlterCommand(),
      ConvertCommand(), RepairCommand(), CompactCommand(),  IngestCommand(),  ExportCommand(),
      HistoryCommand(), ResumeCommand(), RollbackCommand(), VacuumCommand(),
  };
}

}  // namespace recolumn::cli
