// `resume` and `rollback`.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "api/recover.h"
#include "base/text.h"
#include "cli/approval.h"
#include "cli/change_options.h"
#include "cli/run_output.h"
#include "run/catalog_change.h"

namespace recolumn::cli {
namespace {

void PrintPlan(const RunFolder& run, bool undoes, Console& console) {
  const Journal& journal = run.journal;
  console.Heading(
      "plan", Tone::kStrong,
      fmt::format("{} run {} on {}", undoes ? "roll back" : "finish", journal.id, run.Target()));
  for (const std::string& line : journal.summary) console.Detail(undoes ? "undo" : "change", line);
  const std::string files =
      Counted(journal.totals.files_changed + journal.totals.files_quarantined, "file");
  if (!undoes) {
    console.Detail("files", files + " staged so far");
  } else if (journal.state == RunState::kStaging) {
    console.Detail("files", "none: the run had not touched the table");
  } else if (journal.source.empty()) {
    console.Detail("files", files + (journal.recipe.IsOneForOne() ? " back to the old bytes"
                                                                  : " to remove or to bring back"));
  } else {
    console.Detail("files", fmt::format("remove those of the {} copied from {} that are unchanged",
                                        files, journal.source));
  }
  if (journal.catalog && journal.catalog->before != journal.catalog->after)
    console.Detail("catalog", "the definition changes too: " + CatalogAddressOf(run));
  if (journal.fenced && !journal.no_fence)
    console.Detail("fence", "the table is fenced until this is done");
  if (journal.source.empty()) {
    console.Detail("readers",
                   "Spark sessions that have read this table need REFRESH TABLE afterwards");
  }
}

ExitStatus Recover(decltype(PlannedRecovery::Resume) plan, const Arguments& arguments,
                   const Context& context, Console& console) {
  RecoverRequest request{ParseTableCall(arguments), arguments.Has("--no-fence"),
                         arguments.Has("--break-lock")};
  for (const auto& [name, wait] : {std::pair("--fence-wait", &request.fence_wait),
                                   std::pair("--lock-wait", &request.lock_wait)}) {
    const auto parsed = ParseWait(arguments, name, *wait);
    if (!parsed) return Conclude(parsed.error(), console);
    *wait = *parsed;
  }
  auto recovery = plan(context, request);
  if (!recovery) return Conclude(recovery.error(), console);
  const auto carry_out = [&]() -> Result<RunReport> {
    if (!recovery->run()) {
      if (!arguments.Has("--dry-run")) RC_TRY(recovery->Apply(context));
      return RunReport{
          .notes = {fmt::format("`{}` lists the runs", request.call.Command("history"))}};
    }
    PrintPlan(*recovery->run(), recovery->undoes(), console);
    RC_ASSIGN(const bool approved, Approve(arguments, console));
    if (approved) return recovery->Apply(context);
    const RunTotals& totals = recovery->run()->journal.totals;
    return RunReport{.rolled_back = recovery->undoes(),
                     .files_changed = totals.files_changed,
                     .work = {totals.rows}};
  };
  return Conclude(carry_out(), request.call, arguments.Has("--dry-run"), Json::object(), console);
}

Result<ExitStatus> RunResume(const Arguments& arguments, const Context& context, Console& console) {
  return Recover(PlannedRecovery::Resume, arguments, context, console);
}

Result<ExitStatus> RunRollback(const Arguments& arguments, const Context& context,
                               Console& console) {
  return Recover(PlannedRecovery::Rollback, arguments, context, console);
}

std::vector<Option> Options() {
  return Joined({{TableOption()},
                 ApprovalOptions(),
                 {WorkDirOption(),
                  {.name = "--break-lock",
                   .help = "Take a remote table's lock from a process that has died"}},
                 FenceOptions()});
}

}  // namespace

Command ResumeCommand() {
  return {.name = "resume",
          .summary = "Finish a run that was cut off",
          .options = Options(),
          .examples = {"recolumn resume ./orders"},
          .run = RunResume};
}

Command RollbackCommand() {
  return {.name = "rollback",
          .summary = "Undo the latest run, finished or not",
          .options = Options(),
          .examples = {"recolumn rollback ./orders", "recolumn rollback orders.sql --yes"},
          .run = RunRollback};
}

}  // namespace recolumn::cli
