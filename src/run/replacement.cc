#include "run/replacement.h"

#include "base/digest.h"
#include "base/path.h"
#include "storage/folders.h"

namespace recolumn {
namespace {

using Role = JournalEntry::Role;

Result<std::optional<FileVersion>> VersionAt(Storage& storage, const std::string& base,
                                             const std::string& relative) {
  if (relative.empty()) return std::nullopt;
  RC_ASSIGN(const auto info, storage.Stat(PathFrom(base, relative)));
  return info.transform([](const PathInfo& found) { return found.version; });
}

const std::string& PathOf(const Replacement& replacement) {
  return replacement.to.path.empty() ? replacement.from.path : replacement.to.path;
}

// The same name in both directions, so that a rollback finds what a crash left.
std::string DraftBeside(const std::string& base, const Replacement& replacement) {
  const std::string id = HexDigest(std::max(replacement.from.path, replacement.to.path));
  return JoinPath(ParentOf(PathFrom(base, PathOf(replacement))), ".recolumn-" + id);
}

std::string DraftOf(const Replacement& replacement) { return replacement.content.path + ".draft"; }

Status Draft(Storage& storage, const FileEntry& content, const std::string& draft) {
  RC_ASSIGN(const bool intact, HasVersion(storage, content.path, content.version));
  if (!intact) {
    return FailAt(ErrorKind::kBadInput, content.path,
                  "this file of the work folder is gone or has been changed");
  }
  RC_ASSIGN(const bool drafted, HasVersion(storage, draft, content.version));
  if (drafted) return {};
  RC_TRY(storage.Remove(draft));
  return storage.Clone(content.path, draft);
}

Status Put(Storage& storage, const std::string& base, const Replacement& replacement,
           const std::string& path) {
  RC_TRY(Draft(storage, replacement.content, DraftOf(replacement)));
  if (storage.Move(DraftOf(replacement), path)) return {};
  RC_ASSIGN(const bool has_moved, HasVersion(storage, path, replacement.to.version));
  if (has_moved) return {};
  // A move cannot cross from one mount to another.
  RC_TRY(Draft(storage, replacement.content, DraftBeside(base, replacement)));
  return storage.Move(DraftBeside(base, replacement), path);
}

Status Replace(Storage& storage, const std::string& base, const Replacement& replacement) {
  const FileEntry& from = replacement.from;
  const FileEntry& to = replacement.to;
  RC_TRY(storage.Remove(DraftBeside(base, replacement)));
  RC_ASSIGN(const Standing standing, StandingOf(storage, base, replacement));
  if (standing == Standing::kDone || standing == Standing::kOvertaken) return {};
  const std::string from_path = PathFrom(base, from.path);
  const std::string to_path = PathFrom(base, to.path);
  if (to.path.empty()) return storage.Remove(from_path);
  if (from.path.empty()) {
    RC_ASSIGN(const bool fits, FitsItsOwner(storage, base, replacement));
    if (!fits) return {};
    RC_TRY(MakeFolders(storage, std::string(ParentOf(to_path))));
    return Put(storage, base, replacement, to_path);
  }
  RC_ASSIGN(const auto at_target, VersionAt(storage, base, to.path));
  // The name is right already, perhaps because the opposite replacement was cut off halfway.
  if (at_target == from.version) return Put(storage, base, replacement, to_path);
  if (at_target) {
    return FailAt(ErrorKind::kRefused, to_path, "another file has taken this name",
                  "move it out of the table");
  }
  if (standing == Standing::kPending) RC_TRY(Put(storage, base, replacement, from_path));
  return storage.Move(from_path, to_path);
}

}  // namespace

Replacement ReplacementOf(const RunFolder& run, const JournalEntry& entry, Direction direction) {
  const bool is_companion = entry.role == Role::kCompanion;
  if (direction == Direction::kForward) {
    return {entry.before,
            entry.after,
            {run.Staged(entry.number), entry.staged.value_or(entry.after.version)},
            is_companion};
  }
  return {entry.after,
          {entry.before.path, entry.restored.value_or(entry.before.version)},
          {run.Kept(entry), entry.kept.value_or(entry.before.version)},
          is_companion,
          entry.owner};
}

std::vector<Replacement> ReplacementsOf(const RunFolder& run, Direction direction) {
  std::vector<Replacement> replacements;
  for (const JournalEntry& entry : run.journal.files) {
    if (entry.role != Role::kOvertaken)
      replacements.push_back(ReplacementOf(run, entry, direction));
  }
  return replacements;
}

int PhaseOf(const Replacement& replacement) {
  if (!replacement.is_companion) return 1;
  return replacement.to.path.empty() ? 0 : 2;
}

Result<bool> FitsItsOwner(Storage& storage, const std::string& base,
                          const Replacement& replacement) {
  const FileEntry& owner = replacement.owner;
  if (!replacement.is_companion || owner.path.empty()) return true;
  RC_ASSIGN(const auto found, VersionAt(storage, base, owner.path));
  // An object that is copied back gets another tag.
  return found &&
         (found == owner.version || (!found->tag.empty() && found->size == owner.version.size));
}

Result<Standing> StandingOf(Storage& storage, const std::string& base,
                            const Replacement& replacement) {
  using enum Standing;
  const FileEntry& from = replacement.from;
  const FileEntry& to = replacement.to;
  RC_ASSIGN(const auto at_source, VersionAt(storage, base, from.path));
  if (at_source == from.version) return kPending;
  if (to.path.empty()) return at_source ? kOvertaken : kDone;
  RC_ASSIGN(const auto at_target,
            from.path == to.path ? at_source : VersionAt(storage, base, to.path));
  if (at_target == to.version) return kDone;
  if (from.path.empty()) {
    RC_ASSIGN(const auto content, storage.Stat(replacement.content.path));
    return at_target || !content ? kOvertaken : kPending;
  }
  if (at_source == to.version) return kHalfDone;
  return at_target == from.version ? kPending : kOvertaken;
}

Status DraftAll(const Context& context, const std::string& base,
                std::span<const Replacement> replacements) {
  return context.pool.ForEach(replacements.size(), [&](size_t i) -> Status {
    RC_TRY(context.progress.CheckCancelled());
    const Replacement& replacement = replacements[i];
    RC_ASSIGN(const Standing standing, StandingOf(context.storage, base, replacement));
    if (standing != Standing::kPending || replacement.to.path.empty()) return {};
    return Draft(context.storage, replacement.content, DraftOf(replacement));
  });
}

Status ReplaceAll(const Context& context, const std::string& base,
                  std::span<const Replacement> replacements) {
  for (int phase = 0; phase < kReplacementPhases; ++phase) {
    const auto replace = [&](size_t i) {
      if (PhaseOf(replacements[i]) != phase) return Status();
      return context.progress.CheckCancelled().and_then(
          [&] { return Replace(context.storage, base, replacements[i]); });
    };
    RC_TRY(context.pool.ForEach(replacements.size(), replace));
  }
  std::set<std::string> folders;
  for (const Replacement& each : replacements)
    folders.insert(std::string(ParentOf(PathFrom(base, PathOf(each)))));
  return SyncFolders(context, folders);
}

Status SyncFolders(const Context& context, const std::set<std::string>& folders) {
  const std::vector<std::string> paths(folders.begin(), folders.end());
  return context.pool.ForEach(paths.size(), [&](size_t i) {
    const Status synced = context.storage.SyncFolder(paths[i]);
    return !synced && synced.error().kind == ErrorKind::kNotFound ? Status() : synced;
  });
}

}  // namespace recolumn
