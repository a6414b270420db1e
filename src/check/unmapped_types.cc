// Stored types that Hive has no name for.
#include <fmt/format.h>

#include "cast/cast.h"
#include "check/rules.h"
#include "schema/hive_type.h"
#include "schema/type_text.h"

namespace recolumn::check {

void FindUnmappedTypes(const Scene& scene, const Readings& readings, Findings& findings) {
  for (const Reading& reading : readings.columns) {
    if (reading.code != FindingCode::kUnmappedType) continue;
    // With no engine to ask, a definition that rests on such a type cannot be vouched for.
    const Severity least = scene.subject.engines.empty() ? Severity::kError : Severity::kWarning;
    Finding finding = FindingOf(reading, least,
                                fmt::format("column {} is {}, for which Hive has no type",
                                            Quoted(reading.path), TypeText(reading.stored)));
    finding.details = {{"stored", StoredTypeText(reading.stored)},
                       {scene.IsInferred() ? "inferred" : "declared", TypeText(reading.declared)}};
    const Type target = SuggestedTypeFor(reading.stored);
    const Status possible = CheckCast(reading.stored, target, {});
    if (possible) {
      finding.cures = {
          {scene.RetypeCommand(reading.path, target), "rewrites " + FilesAndBytes(reading.files)}};
    } else {
      finding.advice = fmt::format("{}; {}", possible.error().what, possible.error().next);
    }
    findings.push_back(std::move(finding));
  }
}

}  // namespace recolumn::check
