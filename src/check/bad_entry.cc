// What in a metastore's entry makes engines refuse the whole table.
#include <fmt/format.h>

#include "check/rules.h"
#include "schema/type_text.h"

namespace recolumn::check {

void FindBadEntry(const Scene& scene, Findings& findings) {
  if (!scene.table.fence.empty()) {
    const Effect refusal{Outcome::kError, "refuses the table, as the fence intends"};
    findings.push_back(
        {.code = FindingCode::kFence,
         .message = "the fence of a run that is under way, or unfinished, stands on this table",
         .details = {{"says", scene.table.fence}},
         .effects = scene.EffectsOf(refusal, refusal, scene.subject.is_in_glue ? refusal : Effect(),
                                    refusal),
         .advice = fmt::format("wait for the run to end; if it has stopped, run {} or {}",
                               scene.Command("resume", {}), scene.Command("rollback", {}))});
  }
  for (const Field& column : scene.subject.misspelled) {
    if (!scene.Selects({column.name})) continue;
    findings.push_back(
        Finished({.code = FindingCode::kSpacesInType,
                  .severity = Severity::kWarning,
                  .column = PathText({column.name}),
                  .message = fmt::format("the catalog spells the type of {} with spaces, not as {}",
                                         Quoted({column.name}), TypeText(column.type)),
                  .effects = scene.EffectsOf({}, {Outcome::kError, "cannot parse the type"},
                                             {Outcome::kError, "may not parse the type", false}),
                  .cures = {{scene.RepairCommand({}), "takes the spaces out"}}}));
  }
}

}  // namespace recolumn::check
