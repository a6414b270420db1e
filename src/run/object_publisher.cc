#include "run/object_publisher.h"

#include <algorithm>
#include <unordered_map>

#include "base/path.h"
#include "storage/folders.h"
#include "storage/whole_file.h"

namespace recolumn {
namespace {

using Role = JournalEntry::Role;

// Enough to hold a footer, with the offsets, sizes and statistics of every chunk.
constexpr int64_t kComparedBytes = int64_t{1} << 20;
// Between this machine's clock and the server's. S3 refuses requests beyond it.
constexpr int64_t kClockSkewNs = int64_t{15} * 60 * 1'000'000'000;

bool IsConflict(const Error& error) {
  return error.kind == ErrorKind::kConflict || error.kind == ErrorKind::kNotFound;
}

// ETags say nothing once objects are encrypted or cut into other parts.
Result<bool> IsCopyOf(Storage& storage, const PathInfo& found, const Replacement& replacement) {
  if (found.version == replacement.content.version) return true;
  const int64_t size = found.version.size;
  if (size != replacement.content.version.size || found.version == replacement.from.version)
    return false;
  const auto content = storage.Open(replacement.content.path);
  if (!content && content.error().kind == ErrorKind::kNotFound) return false;
  if (!content) return std::unexpected(content.error());
  RC_ASSIGN(const auto copy, storage.Open(found.path));
  const int64_t length = std::min(size, kComparedBytes);
  for (const int64_t offset : std::set<int64_t>{0, size - length}) {
    RC_ASSIGN(const std::string ours, ReadRange(**content, offset, length));
    RC_ASSIGN(const std::string theirs, ReadRange(*copy, offset, length));
    if (ours != theirs) return false;
  }
  return true;
}

void Record(JournalEntry& entry, Direction direction, const FileVersion& version) {
  if (direction == Direction::kForward) {
    entry.after.version = version;
  } else {
    entry.restored = version;
  }
}

// Whether the table holds the entry's content, under whatever version.
Result<bool> Recognise(Storage& storage, const RunFolder& run, JournalEntry& entry,
                       Direction direction) {
  const Replacement replacement = ReplacementOf(run, entry, direction);
  if (replacement.to.path.empty() || entry.role == Role::kOvertaken) return false;
  RC_ASSIGN(const auto found, storage.Stat(run.InTable(replacement.to.path)));
  if (!found || found->version == replacement.to.version) return found.has_value();
  RC_ASSIGN(const bool is_ours, IsCopyOf(storage, *found, replacement));
  if (is_ours) Record(entry, direction, found->version);
  return is_ours;
}

}  // namespace

Status AbortUploads(const Context& context, const RunFolder& run) {
  ObjectStore* objects = context.storage.ObjectsAt(run.path);
  if (objects == nullptr) return {};
  std::unordered_map<std::string, const JournalEntry*> keys;
  for (const JournalEntry& entry : run.journal.files) {
    keys[run.InTable(entry.before.path)] = keys[run.InTable(entry.after.path)] = &entry;
  }
  // One that began between a file's writing and the run is a writer's, who may yet complete it.
  const auto may_be_ours = [&](const Upload& upload) {
    const auto found = keys.find(upload.path);
    if (found == keys.end()) return false;
    const FileEntry& before = found->second->before;
    return upload.path != run.InTable(before.path) ||
           upload.started_ns < before.version.modified_ns ||
           upload.started_ns > run.journal.started_ns - kClockSkewNs;
  };
  std::vector<std::string> folders = {run.path};
  if (!run.journal.files.empty()) folders.push_back(run.root);
  if (!run.journal.files.empty() && run.journal.source.empty()) {
    std::ranges::copy(run.journal.other_locations, std::back_inserter(folders));
  }
  std::vector<Upload> ours;
  for (const std::string& folder : folders) {
    RC_ASSIGN(std::vector<Upload> uploads, objects->ListUploads(folder));
    for (Upload& upload : uploads) {
      if (folder == run.path || may_be_ours(upload)) ours.push_back(std::move(upload));
    }
  }
  return context.pool.ForEach(ours.size(), [&](size_t i) { return objects->Abort(ours[i]); });
}

Status RecoverObjects(const Context& context, RunFolder& run) {
  if (context.storage.ObjectsAt(run.path) == nullptr) return {};
  // First, so that nothing is completed behind our back.
  RC_TRY(AbortUploads(context, run));
  const RunState state = run.journal.state;
  if (state != RunState::kPublishing && state != RunState::kRollingBack) return {};
  const auto direction =
      state == RunState::kPublishing ? Direction::kForward : Direction::kBackward;
  return context.pool.ForEach(run.journal.files.size(), [&](size_t i) -> Status {
    RC_TRY(Recognise(context.storage, run, run.journal.files[i], direction));
    return {};
  });
}

ObjectPublisher::~ObjectPublisher() {
  for (const auto& [number, upload] : uploads_) {
    if (!objects_.Abort(upload)) return;
  }
}

Status ObjectPublisher::PrepareOne(Storage& storage, const JournalEntry& entry) {
  const Replacement replacement = ReplacementOf(run_, entry, direction_);
  bool probes = false;
  {
    const std::scoped_lock lock(mutex_);
    if (entry.role == Role::kOvertaken || uploads_.contains(entry.number)) return {};
    if (!replacement.from.path.empty() && replacement.from.path != replacement.to.path) {
      probes = !std::exchange(may_remove_, true);
    }
  }
  if (probes)
    RC_TRY(objects_.TryRemoving(std::string(ParentOf(run_.InTable(replacement.from.path)))));
  if (replacement.to.path.empty()) return {};
  RC_ASSIGN(const Standing standing, StandingOf(storage, run_.root, replacement));
  if (standing != Standing::kPending) return {};
  RC_ASSIGN(Upload upload,
            objects_.PrepareCopy(replacement.content, run_.InTable(replacement.to.path)));
  const std::scoped_lock lock(mutex_);
  uploads_[entry.number] = std::move(upload);
  return {};
}

Status ObjectPublisher::Prepare(const Context& context) {
  const auto& entries = run_.journal.files;
  // The end of the run needs this permission.
  if (!std::exchange(may_list_, true)) RC_TRY(objects_.ListUploads(run_.path));
  context.progress.Begin("Preparing copies", Progress::Unit::kFiles, std::ssize(entries));
  const Status prepared = context.pool.ForEach(entries.size(), [&](size_t i) -> Status {
    RC_TRY(context.progress.CheckCancelled());
    context.progress.Advance(1);
    return PrepareOne(context.storage, entries[i]);
  });
  context.progress.End();
  return prepared;
}

// False if another writer was first.
Result<bool> ObjectPublisher::Show(Storage& storage, JournalEntry& entry, bool replaces) {
  std::unique_lock lock(mutex_);
  const auto prepared = uploads_.find(entry.number);
  if (prepared == uploads_.end()) return false;
  const Upload upload = prepared->second;
  lock.unlock();
  const Replacement replacement = ReplacementOf(run_, entry, direction_);
  const auto shown =
      objects_.Complete(upload, replaces ? std::optional(replacement.from.version) : std::nullopt);
  if (shown) {
    Record(entry, direction_, *shown);
    lock.lock();
    uploads_.erase(entry.number);
    return true;
  }
  // The reply may have been lost, so only the table can tell.
  RC_ASSIGN(const bool is_ours, Recognise(storage, run_, entry, direction_));
  if (is_ours) return true;
  RC_ASSIGN(const Standing standing, StandingOf(storage, run_.root, replacement));
  if (standing == Standing::kOvertaken && IsConflict(shown.error())) return false;
  return std::unexpected(shown.error());
}

Status ObjectPublisher::CommitOne(Storage& storage, JournalEntry& entry) {
  const Replacement replacement = ReplacementOf(run_, entry, direction_);
  const FileEntry from{run_.InTable(replacement.from.path), replacement.from.version};
  const bool in_place = replacement.from.path == replacement.to.path;
  if (in_place) return Show(storage, entry, /*replaces=*/true).transform([](bool) {});
  if (!replacement.to.path.empty()) {
    RC_ASSIGN(const Standing standing, StandingOf(storage, run_.root, replacement));
    RC_ASSIGN(const bool fits, FitsItsOwner(storage, run_.root, replacement));
    if (standing != Standing::kPending || !fits) return {};
    RC_ASSIGN(bool shown, Recognise(storage, run_, entry, direction_));
    if (!shown) {
      RC_ASSIGN(shown, Show(storage, entry, /*replaces=*/false));
    }
    if (!shown) return {};
  }
  if (replacement.from.path.empty()) return {};
  const Status removed = objects_.RemoveIf(from);
  if (removed || removed.error().kind != ErrorKind::kConflict) return removed;
  if (replacement.to.path.empty()) return {};
  // A writer has replaced the file under its old name, so ours would double those rows.
  const FileEntry ours = ReplacementOf(run_, entry, direction_).to;
  return objects_.RemoveIf({run_.InTable(ours.path), ours.version});
}

Status ObjectPublisher::Commit(const Context& context) {
  auto& entries = run_.journal.files;
  for (int phase = 0; phase < kReplacementPhases; ++phase) {
    const auto commit = [&](size_t i) {
      if (entries[i].role == Role::kOvertaken ||
          PhaseOf(ReplacementOf(run_, entries[i], direction_)) != phase) {
        return Status();
      }
      return context.progress.CheckCancelled().and_then(
          [&] { return CommitOne(context.storage, entries[i]); });
    };
    RC_TRY(context.pool.ForEach(entries.size(), commit));
  }
  for (const auto& [number, upload] : uploads_) RC_TRY(objects_.Abort(upload));
  uploads_.clear();
  return {};
}

}  // namespace recolumn
