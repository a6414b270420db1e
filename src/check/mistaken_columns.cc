// Columns that the files hold, and that some engine looks for in the wrong place.
#include <fmt/format.h>

#include "base/text.h"
#include "check/rules.h"

namespace recolumn::check {
namespace {

Finding PositionFinding(const Scene& scene, const Reading& reading) {
  Finding finding =
      FindingOf(reading, Severity::kNote,
                fmt::format("column {} is not where readers by position look for it in {}",
                            Quoted(reading.path), Counted(std::ssize(reading.files), "file")));
  const size_t position = FindChild(scene.table.columns, reading.path.front()).value_or(0);
  const std::vector<Field>& stored = reading.files.front()->shape->schema.children;
  if (reading.path.size() == 1) {
    finding.details = {
        {"found",
         fmt::format("the first file has {} as column {}",
                     position < stored.size() ? Quoted({stored[position].name}) : "nothing",
                     position + 1)}};
  }
  if (reading.files.front()->shape->format == FileFormat::kParquet ||
      scene.subject.source == DefinitionSource::kProposed) {
    finding.advice =
        "declare the columns in the files' order, or have the engine match them by name";
  } else {
    finding.cures = {
        {scene.RepairCommand({}), "gives the table's order to " + FilesAndBytes(reading.files)}};
  }
  return finding;
}

}  // namespace

void FindMistakenColumns(const Scene& scene, const Readings& readings, Findings& findings) {
  for (const Reading& reading : readings.columns) {
    if (reading.code == FindingCode::kReadByPosition) {
      findings.push_back(PositionFinding(scene, reading));
    } else if (reading.code == FindingCode::kLetterCase) {
      findings.push_back(
          FindingOf(reading, Severity::kNote,
                    fmt::format("column {} has another letter case in {}", Quoted(reading.path),
                                Counted(std::ssize(reading.files), "file"))));
      if (reading.files.front()->shape->format == FileFormat::kOrc) {
        findings.back().cures = {{scene.RepairCommand({"--engine", "hive"}),
                                  "gives names in lower case to " + FilesAndBytes(reading.files)}};
      } else {
        findings.back().advice = "spell the name as the files do, in every file and in the table";
      }
    }
  }
}

}  // namespace recolumn::check
