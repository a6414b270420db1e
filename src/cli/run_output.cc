#include "cli/run_output.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "cli/approval.h"
#include "cli/errors.h"
#include "cli/grid.h"
#include "cli/plan_output.h"

namespace recolumn::cli {
namespace {

constexpr size_t kShownPerCause = 3;
constexpr size_t kLongestShownValue = 80;

Error RefusalOf(const Rejections& rejections) {
  return {
      .kind = ErrorKind::kRefused,
      .what = Counted(rejections.CountRefused(), "value") + " cannot be converted exactly",
      .next = "choose another type or one of the options named; --rejects FILE lists every value"};
}

void PrintRefusal(const Rejections& rejections, Console& console) {
  const Error refusal = RefusalOf(rejections);
  console.UseStandardError();
  console.Heading("refused", Tone::kError, refusal.what);
  for (const auto& [cause, tally] : rejections.refused) {
    console.Detail("cause", fmt::format("{}, {}: {}", cause.column, Counted(tally.count, "value"),
                                        cause.reason));
    for (size_t i = 0; i < std::min(tally.first.size(), kShownPerCause); ++i) {
      const RejectedValue& value = tally.first[i];
      console.Detail("", fmt::format("  {}, row {}: '{}'", value.file, value.row,
                                     Shortened(value.value, kLongestShownValue)));
    }
  }
  console.Detail("state", "nothing was changed");
  console.Detail("next", refusal.next);
}

void PrintSummary(const RunReport& report, const TableCall& undo, bool is_dry_run,
                  Console& console) {
  const Work& work = report.work;
  const std::string files =
      fmt::format("{}, {}", Counted(report.files_changed, "file"), Counted(work.rows, "row"));
  if (report.rolled_back) {
    console.Heading(is_dry_run ? "dry run" : "rolled back", Tone::kGood,
                    is_dry_run ? "the run can be rolled back; nothing was written"
                               : "run " + report.run + ", " + files);
  } else if (is_dry_run) {
    console.Heading("dry run", Tone::kGood, "would change " + files + "; nothing was written");
  } else if (report.staged_only) {
    console.Heading("staged", Tone::kGood,
                    fmt::format("run {} has {} ready; the table is unchanged", report.run, files));
    console.Detail("publish", undo.Command("resume"));
  } else if (report.run.empty()) {
    console.Heading("nothing to do", Tone::kGood, "the table stays as it is");
  } else {
    console.Heading("done", Tone::kGood, fmt::format("run {} changed {}", report.run, files));
  }
  if (work.bytes_copied + work.bytes_encoded > 0 && !is_dry_run) {
    console.Detail("bytes", fmt::format("{} copied, {} encoded; verified and synced",
                                        ByteSize(work.bytes_copied), ByteSize(work.bytes_encoded)));
  }
  if (report.files_removed > 0)
    console.Detail("files", "in place of " + Counted(report.files_removed, "file"));
  for (const auto& [column, count] : report.rejections.nulled) {
    console.Detail("nulled", fmt::format("{} of {}", Counted(count, "value"), column));
  }
  PrintQuarantined(report.quarantined, console);
  if (!report.catalog.empty() && !is_dry_run)
    console.Detail("catalog", report.catalog + " is updated");
  if (report.files_renamed > 0 && !report.rolled_back && !report.staged_only) {
    console.Detail(
        "names",
        fmt::format(
            "{} got a new name, so that a session with the old listing fails instead of misreading",
            Counted(report.files_renamed, "file")));
  }
  for (const std::string& note : report.notes) console.Detail("note", note);
  if (!report.definition.empty()) {
    console.Line();
    console.Block(report.definition);
    console.Line();
  }
  if (report.run.empty() || report.rolled_back || is_dry_run) return;
  if (report.kept_bytes > 0 && !report.staged_only) {
    console.Detail("kept",
                   fmt::format("{} of originals{} in {}, until `{}`", ByteSize(report.kept_bytes),
                               report.keeps_dropped_data ? ", with the dropped data," : "",
                               report.folder, undo.Command("vacuum")));
  }
  console.Detail("undo", undo.Command("rollback"));
}

Json RefusalsJson(const Rejections& rejections) {
  Json refusals = Json::array();
  for (const auto& [cause, tally] : rejections.refused) {
    for (const RejectedValue& value : tally.first) {
      refusals.push_back({{"file", value.file},
                          {"row", value.row},
                          {"column", value.column},
                          {"value", value.value},
                          {"reason", value.reason}});
    }
  }
  return refusals;
}

}  // namespace

Json ReportJson(const RunReport& report) {
  Json causes = Json::array();
  for (const auto& [cause, tally] : report.rejections.refused) {
    causes.push_back({{"column", cause.column}, {"reason", cause.reason}, {"count", tally.count}});
  }
  Json chunks = Json::object();
  for (size_t way = 0; way < kWayNames.size(); ++way)
    chunks[kWayNames[way]] = report.work.chunks[way];
  return {{"run", report.run.empty() ? Json() : Json(report.run)},
          {"files_changed", report.files_changed},
          {"rows", report.work.rows},
          {"bytes_copied", report.work.bytes_copied},
          {"bytes_encoded", report.work.bytes_encoded},
          {"refusals", RefusalsJson(report.rejections)},
          {"refused_by_cause", std::move(causes)},
          {"nulled", report.rejections.nulled},
          {"chunks", std::move(chunks)},
          {"files_renamed", report.files_renamed},
          {"files_removed", report.files_removed},
          {"catalog_changed", !report.catalog.empty()},
          {"definition", report.definition.empty() ? Json() : Json(report.definition)},
          {"staged_only", report.staged_only},
          {"quarantined", QuarantinedJson(report.quarantined)},
          {"notes", report.notes}};
}

ExitStatus Conclude(const Result<RunReport>& outcome, const TableCall& undo, bool is_dry_run,
                    const Json& extra, Console& console) {
  Json json = ReportJson(outcome.value_or(RunReport()));
  json["dry_run"] = is_dry_run;
  json.update(extra);
  ExitStatus status = ExitStatus::kDone;
  if (!outcome) {
    PrintError(outcome.error(), console);
    json["error"] = ErrorJson(outcome.error());
    status = StatusOf(outcome.error());
  } else if (!outcome->rejections.refused.empty()) {
    PrintRefusal(outcome->rejections, console);
    json["error"] = ErrorJson(RefusalOf(outcome->rejections));
    status = ExitStatus::kFindings;
  } else {
    PrintSummary(*outcome, undo, is_dry_run, console);
    if (!outcome->run.empty() && !outcome->rolled_back) json["undo"] = undo.Command("rollback");
  }
  if (console.json()) console.Json(json);
  return status;
}

ExitStatus Conclude(const Error& error, Console& console) {
  return Conclude(std::unexpected(error), {}, /*is_dry_run=*/false, Json::object(), console);
}

ExitStatus CarryOut(Result<PlannedChange> change, const Arguments& arguments,
                    const Context& context, Console& console) {
  if (!change) return Conclude(change.error(), console);
  PrintPlan(change->outline(), console);
  const auto carry_out = [&]() -> Result<RunReport> {
    if (change->outline().IsEmpty()) return change->Try(context);
    RC_ASSIGN(const bool approved, Approve(arguments, console));
    return approved ? change->Apply(context) : change->Try(context);
  };
  return Conclude(carry_out(), change->UndoCall(), arguments.Has("--dry-run"),
                  {{"plan", PlanJson(change->outline())}}, console);
}

}  // namespace recolumn::cli
