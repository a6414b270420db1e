// Columns for which no one type holds the values of every file.
#include <fmt/format.h>

#include "base/path.h"
#include "base/text.h"
#include "check/rules.h"
#include "schema/hive_type.h"
#include "schema/type_text.h"

namespace recolumn::check {

void FindTypeConflicts(const Scene& scene, Findings& findings) {
  for (const MergeConflict& conflict : scene.merged.conflicts) {
    const Field* chosen = FindField(scene.table.columns, conflict.path);
    if (chosen == nullptr) continue;
    Finding finding{.code = FindingCode::kTypeConflict, .column = PathText(conflict.path)};
    FileList all;
    FileList others;
    std::vector<std::string> types;
    std::vector<std::string> sides;
    bool all_leaves = true;
    for (const MergeConflict::Side& side : conflict.sides) {
      FileList files;
      for (const size_t input : side.inputs) Append(files, scene.groups[input].files);
      types.push_back(TypeText(side.type));
      sides.push_back(
          fmt::format("{} in {} ({}{})", types.back(), Counted(std::ssize(files), "file"),
                      RelativeTo(files.front()->entry.path, scene.subject.survey.location),
                      files.size() > 1 ? ", ..." : ""));
      all_leaves &= !side.type.IsNested();
      if (HiveTypeOf(side.type) != chosen->type) Append(others, files);
      Append(all, files);
    }
    finding.message = fmt::format("column {} has types that do not merge: {}",
                                  Quoted(conflict.path), Join(types, ", "));
    finding.details = {{"stored", Join(sides, "; ")}, {"inferred", TypeText(chosen->type)}};
    if (all_leaves) {
      finding.cures = {{scene.RetypeCommand(conflict.path, chosen->type),
                        "rewrites " + FilesAndBytes(others) + ", unless a value would change"}};
    } else {
      finding.advice = "write the odd files again, or move them to a table of their own";
    }
    findings.push_back(Finished(std::move(finding), all));
  }
}

}  // namespace recolumn::check
