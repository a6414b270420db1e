#include "run/report.h"

#include <algorithm>

#include "base/path.h"

namespace recolumn {

RunReport ReportOf(const RunFolder& run) {
  using Role = JournalEntry::Role;
  const Journal& journal = run.journal;
  RunReport report{.run = journal.id, .folder = run.path};
  report.kept_bytes = TotalsOf(journal.files).kept_bytes;
  report.keeps_dropped_data =
      report.kept_bytes > 0 &&
      std::ranges::contains(journal.recipe.edits, Edit::Kind::kDrop, &Edit::kind);
  for (const JournalEntry& entry : journal.files) {
    if (entry.role == Role::kQuarantined) {
      report.quarantined.push_back(
          {run.InTable(entry.before.path), run.Kept(entry),
           entry.work.rows < 0 ? std::nullopt : std::optional(entry.work.rows), entry.reason});
    } else if (entry.role == Role::kCompanion && NameOf(entry.before.path).starts_with('_')) {
      report.notes.push_back(run.InTable(entry.before.path) +
                             " described the old files, so it is kept with them");
    }
    if (entry.role != Role::kData) continue;
    if (entry.after.path.empty()) {
      ++report.files_removed;
      continue;
    }
    ++report.files_changed;
    if (!entry.before.path.empty() && entry.before.path != entry.after.path) ++report.files_renamed;
    report.work += entry.work;
    for (const auto& [column, count] : entry.nulled) report.rejections.nulled[column] += count;
  }
  std::ranges::sort(report.quarantined, {}, &QuarantinedFile::path);
  return report;
}

}  // namespace recolumn
