#include "api/vacuum.h"

#include "api/old_versions.h"
#include "base/path.h"
#include "storage/folders.h"

namespace recolumn {

Result<PlannedVacuum> PlannedVacuum::Make(const Context& context, const TableCall& call,
                                          bool purges_versions) {
  RC_ASSIGN(TableRuns table, OpenRuns(context, call, Access::kChange));
  PlannedVacuum vacuum(std::move(table), purges_versions);
  for (const RunFolder& run : vacuum.table_.runs) {
    // Vacuuming one partition must not end the rollback of the whole table.
    if (!IsWithin(run.Target(), vacuum.table_.table.location)) continue;
    RC_ASSIGN(RunFolder whole,
              RunFolder::Load(context.storage, run.root, run.path, /*with_files=*/true));
    RC_TRY(vacuum.Add(context.storage, std::move(whole)));
  }
  RC_TRY(vacuum.FindVersions(context.storage, /*purges=*/false));
  return vacuum;
}

Status PlannedVacuum::Add(Storage& storage, RunFolder run) {
  RC_ASSIGN(const std::vector<PathInfo> listing, storage.List(run.path));
  std::map<std::string_view, FileVersion> present;
  for (const PathInfo& file : listing) present[file.path] = file.version;
  std::vector<FileEntry> originals;
  for (const JournalEntry& entry : run.journal.files) {
    const std::string path = run.Kept(entry);
    const auto kept = present.find(path);
    if (entry.before.path.empty() || kept == present.end()) continue;
    if (entry.role == JournalEntry::Role::kQuarantined) {
      ++outline_.quarantined;
    } else if (kept->second != entry.kept.value_or(entry.before.version)) {
      outline_.changed.push_back(path);
    } else {
      originals.push_back({path, kept->second});
      ++outline_.files;
      outline_.bytes += kept->second.size;
    }
  }
  if (!originals.empty() && run.journal.state == RunState::kDone)
    outline_.runs.push_back(run.journal.id);
  targets_.push_back({std::move(run), std::move(originals)});
  return {};
}

Status PlannedVacuum::FindVersions(Storage& storage, bool purges) {
  ObjectStore* objects = storage.ObjectsAt(table_.workspace.root());
  if (objects == nullptr) return {};
  std::vector<const RunFolder*> runs;
  runs.reserve(targets_.size());
  for (const Target& target : targets_) runs.push_back(&target.run);
  std::vector<std::string> locations = {table_.workspace.root()};
  if (table_.table.definition) locations.append_range(table_.table.definition->other_locations);
  std::set<std::string> passed_over;
  const auto versions = OldVersionsOf(*objects, runs, locations, passed_over);
  if (!versions && !purges_versions_) {
    outline_.notes = {"old object versions may still hold the originals: " + versions.error().what};
    return {};
  }
  RC_TRY(versions);
  outline_.notes.clear();
  for (const std::string& place : passed_over) {
    outline_.notes.push_back("old object versions in " + place +
                             " stay, as it is no location of the table; name the table by its "
                             "catalog, with that partition registered");
  }
  outline_.versions = std::ssize(*versions);
  outline_.version_bytes = 0;
  for (const OldVersion& old : *versions) outline_.version_bytes += old.file.version.size;
  return purges ? objects->Purge(*versions) : Status();
}

Status PlannedVacuum::Delete(const Context& context) {
  Storage& storage = context.storage;
  for (auto& [run, originals] : targets_) {
    if (originals.empty()) continue;
    // First, so that no rollback begins with some of its originals gone.
    if (run.journal.state == RunState::kDone) {
      run.journal.state = RunState::kVacuumed;
      RC_TRY(run.Save(storage));
    }
    const auto remove = [&](size_t i) -> Status {
      RC_ASSIGN(const bool as_listed, HasVersion(storage, originals[i].path, originals[i].version));
      return as_listed ? storage.Remove(originals[i].path) : Status();
    };
    RC_TRY(context.pool.ForEach(originals.size(), remove));
    RC_TRY(storage.SyncFolder(run.path));
  }
  return FindVersions(storage, purges_versions_);
}

Status PlannedVacuum::Apply(const Context& context) {
  RC_TRY(table_.LockIfRemote());
  Status done = Delete(context);
  if (done) return done;
  done.error().state = "the table is unchanged; some originals may be deleted";
  if (done.error().next.empty()) done.error().next = "run it again";
  return done;
}

}  // namespace recolumn
