#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "api/runs.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/change_options.h"

namespace recolumn::cli {
namespace {

const char* CommandOf(const Journal& journal) {
  constexpr std::array kCommands = {"alter", "alter", "repair", "convert", "compact", "ingest"};
  return kCommands[static_cast<size_t>(journal.recipe.kind)];
}

int64_t KeptBytes(const Journal& journal) {
  const bool released =
      journal.state == RunState::kVacuumed || journal.state == RunState::kRolledBack;
  return released ? 0 : journal.totals.kept_bytes;
}

Json RunJson(const RunFolder& run) {
  const Journal& journal = run.journal;
  return {{"run", journal.id},
          {"command", CommandOf(journal)},
          {"state", StateName(journal.state)},
          {"started", UtcTime(journal.started_ns)},
          {"location", run.Target()},
          {"copy_of", journal.source.empty() ? Json() : Json(journal.source)},
          {"changes", journal.summary},
          {"files_changed", journal.totals.files_changed},
          {"files_quarantined", journal.totals.files_quarantined},
          {"rows", journal.totals.rows},
          {"kept_bytes", KeptBytes(journal)},
          {"folder", run.path}};
}

void PrintRun(const RunFolder& run, const TableCall& call, Console& console) {
  const Journal& journal = run.journal;
  const bool unfinished = IsUnfinished(journal.state);
  console.Heading(journal.id, unfinished ? Tone::kWarning : Tone::kStrong,
                  fmt::format("{}, {}{}", CommandOf(journal), unfinished ? "unfinished: " : "",
                              StateName(journal.state)));
  console.Detail("table",
                 run.Target() + (journal.source.empty() ? "" : ", a copy of " + journal.source));
  for (const std::string& line : journal.summary) console.Detail("change", line);
  const RunTotals& totals = journal.totals;
  console.Detail("files", fmt::format("{}{}, {}", Counted(totals.files_changed, "file"),
                                      journal.recipe.IsOneForOne() ? "" : " made or removed",
                                      Counted(totals.rows, "row")));
  if (totals.files_quarantined > 0 && journal.state != RunState::kRolledBack) {
    console.Detail("aside", fmt::format("{} quarantined in {}",
                                        Counted(totals.files_quarantined, "file"), run.path));
  }
  if (KeptBytes(journal) > 0)
    console.Detail("kept", fmt::format("{} in {}", ByteSize(KeptBytes(journal)), run.path));
  if (unfinished) {
    console.Detail("next", fmt::format("unless it is still running, `{}` or `{}`",
                                       call.Command("resume"), call.Command("rollback")));
  }
}

Result<ExitStatus> Run(const Arguments& arguments, const Context& context, Console& console) {
  RC_ASSIGN(const TableRuns table, OpenRuns(context, ParseTableCall(arguments), Access::kRead));
  Json runs = Json::array();
  for (const RunFolder& run : table.runs) {
    if (!table.Concerns(run) && !IsUnfinished(run.journal.state)) continue;
    runs.push_back(RunJson(run));
    if (console.text()) PrintRun(run, table.call, console);
  }
  if (console.text() && runs.empty())
    console.Line("no run is recorded in " + table.workspace.folder());
  if (console.json())
    console.Json({{"work_folder", table.workspace.folder()}, {"runs", std::move(runs)}});
  return ExitStatus::kDone;
}

}  // namespace

Command HistoryCommand() {
  return {.name = "history",
          .summary = "List a table's runs, oldest first",
          .options = {TableOption(), WorkDirOption()},
          .examples = {"recolumn history ./orders"},
          .run = Run};
}

}  // namespace recolumn::cli
