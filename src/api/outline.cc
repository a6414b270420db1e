#include "api/outline.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "plan/file_name.h"
#include "plan/summary.h"
#include "run/swap.h"
#include "run/trial.h"
#include "storage/folders.h"
#include "table/listing.h"
#include "table/registered_folders.h"

namespace recolumn {
namespace {

// Roughly what a run sends to S3. Parts and reads come on top.
struct Requests {
  int64_t per_run;
  int64_t per_file;

  [[nodiscard]] int64_t For(int64_t files) const { return per_run + files * per_file; }
};
constexpr Requests kAllRequests{.per_run = 60, .per_file = 45};
constexpr Requests kFencedRequests{.per_run = 12, .per_file = 8};
constexpr int64_t kBytesPerRequest = int64_t{8} << 20;
constexpr int64_t kSmallestPart = int64_t{5} << 20;

class Outliner {
 public:
  Outliner(const Context& context, const ChangeOptions& options, const OpenedTable& table,
           const Recipe& recipe, ChangeOutline& outline)
      : context_(context),
        storage_(context.storage),
        options_(options),
        table_(table),
        recipe_(recipe),
        outline_(outline),
        copies_(!outline.out.empty()) {}

  Status Run(const Workspace& workspace, const FilePlans& plans) {
    Count(plans);
    outline_.work_folder = workspace.folder();
    if (outline_.IsEmpty()) return {};
    RC_TRY(workspace.CheckWritable());
    if (table_.catalog && (!copies_ || outline_.switches)) {
      RC_ASSIGN(facts_, table_.catalog->Facts());
    }
    if (!copies_) RC_TRY(CheckFolders());
    if (!copies_ && !options_.allow_reprocessing) RC_TRY(CheckNotifications());
    RC_TRY(JudgeReaders());
    if (recipe_.IsOneForOne()) {
      RC_ASSIGN(outline_.estimate, EstimateWork(context_, plans, copies_));
    }
    return MeasureCost();
  }

 private:
  void Count(const FilePlans& plans) {
    for (const FilePlan& file : plans.files) {
      if (file.shape != nullptr && !file.shape->changes && !copies_) continue;
      touched_.push_back(&file);
      if (file.shape == nullptr) {
        outline_.quarantined.push_back({file.source.path, "", file.rows, file.quarantine_reason});
        continue;
      }
      ++outline_.files_to_write;
      outline_.counts_rows &= !file.shape->rewrite->text;
      if (copies_) continue;
      outline_.mixture_misleads |= file.shape->needs_swap;
      const std::string_view name = NameOf(file.source.path);
      const bool is_unique = FreshFileName(name, "") != name;
      may_rename_ |= is_unique;
      renames_ |=
          (is_unique && file.shape->misleads_sessions) || recipe_.kind >= Recipe::Kind::kConvert;
    }
    outline_.needs_refresh = outline_.switches || (!copies_ && outline_.files_to_write > 0);
    if (outline_.changes.empty()) outline_.changes = SummarizeRewrites(plans);
    std::ranges::copy(plans.notes, std::back_inserter(outline_.notes));
  }

  Status CheckFolders() const {
    const RegisteredFolders registered(table_.definition.value_or(TableDefinition()));
    std::set<std::string_view> folders;
    for (const FilePlan* file : touched_) {
      const std::string folder(ParentOf(file->source.path));
      if (!folders.insert(ParentOf(file->source.path)).second) continue;
      if (!registered.Holds(file->source.path)) {
        return FailAt(
            ErrorKind::kRefused, folder,
            "this folder is not a registered partition, so its files would stay old",
            fmt::format(
                "register it with recolumn crawl {0} --into {0}, or move it out of the table",
                ShellWord(table_.name)));
      }
      if (SchemeOf(folder) != SchemeOf(outline_.location)) {
        return FailAt(ErrorKind::kRefused, folder,
                      "this partition lies on another kind of storage than its table",
                      "write a changed copy with --out");
      }
      RC_ASSIGN(const bool writable, storage_.CanWrite(folder));
      if (writable) continue;
      return FailAt(ErrorKind::kStorage, folder, "this folder cannot be written to",
                    "run as its owner, or write a changed copy with --out");
    }
    return {};
  }

  Status CheckNotifications() const {
    ObjectStore* objects = storage_.ObjectsAt(outline_.location);
    if (objects == nullptr) return {};
    for (const FilePlan* file : touched_) {
      RC_ASSIGN(const bool notifies, objects->Notifies(file->source.path));
      if (!notifies) continue;
      return FailAt(ErrorKind::kRefused, std::string(ParentOf(file->source.path)),
                    "this prefix has event notifications, so whatever listens would process the "
                    "rewritten files again",
                    "pause it and pass --allow-reprocessing, or write a copy elsewhere with --out");
    }
    return {};
  }

  Status JudgeReaders() {
    outline_.views = facts_.views;
    std::ranges::copy(facts_.notes, std::back_inserter(outline_.notes));
    if (outline_.needs_refresh && storage_.ObjectsAt(outline_.location) != nullptr) {
      outline_.notes.emplace_back("Glue jobs that use bookmarks will read rewritten files again");
    }

    if (!copies_ && !touched_.empty()) {
      std::string_view common = ParentOf(touched_.front()->source.path);
      for (const FilePlan* file : touched_) common = CommonFolder(common, file->source.path);
      const bool is_inside =
          IsWithin(common, TableRootOf(outline_.location)) || touched_.size() == 1;
      const bool doubles = renames_ && storage_.ObjectsAt(outline_.location) != nullptr;
      outline_.mixture_misleads |= doubles;
      RC_ASSIGN(const bool may_swap, MaySwap(storage_, std::string(common), outline_.work_folder));
      outline_.swaps =
          (may_swap && is_inside) || (touched_.size() == 1 && !doubles && recipe_.IsOneForOne());
    }
    const bool is_exposed =
        copies_ ? outline_.switches && !recipe_.partition_keys.empty()
                : renames_ || recipe_.transactional || outline_.mixture_misleads ||
                      (!outline_.catalog.empty() && MisleadsHalfway(recipe_, !touched_.empty()));
    const bool can_fence = !facts_.fenced_readers.empty() && !options_.no_fence;
    if (can_fence && is_exposed) {
      outline_.fence = {0, facts_.fenced_readers, facts_.unfenced_readers};
    } else if (can_fence && may_rename_) {
      outline_.notes.emplace_back(
          "the table is fenced only if a file grows, and so needs a new name");
    }
    if (outline_.swaps || outline_.fence || !outline_.mixture_misleads || options_.no_fence)
      return {};
    return CannotSwap(outline_.location);
  }

  Status MeasureCost() {
    const Work& work = outline_.estimate;
    const int64_t files = std::ssize(touched_);
    const bool is_remote = !SchemeOf(outline_.work_folder).empty();
    outline_.bytes_needed = work.bytes_copied + work.bytes_encoded;
    outline_.requests = facts_.requests;

    const int64_t start = NowNanoseconds();
    RC_ASSIGN(const auto table,
              storage_.Stat(files > 0 ? touched_[0]->source.path : outline_.location));
    const double latency = (NowNanoseconds() - start) / 1e9;
    bool links = false;
    if (storage_.ObjectsAt(outline_.work_folder) != nullptr) {
      // A changed column is read, written and read back. Short ranges beside it cannot be parts.
      outline_.bytes_through_client =
          3 * work.bytes_encoded + 2 * std::min(work.bytes_copied, files * kSmallestPart);
      outline_.requests +=
          kAllRequests.For(files) + outline_.bytes_through_client / kBytesPerRequest;
    } else {
      RC_ASSIGN(const PathInfo nearest, NearestExisting(storage_, outline_.work_folder));
      RC_ASSIGN(outline_.bytes_free, storage_.FreeBytes(nearest.path));
      links = !is_remote && table && table->volume == nearest.volume;
    }
    for (const FilePlan* file : touched_) {
      if (!links && !copies_) outline_.bytes_needed += file->source.version.size;
    }
    if (outline_.fence) {
      // A request to a catalog takes some tens of milliseconds, even where files are local.
      constexpr double kCatalogSeconds = 0.05;
      const int64_t rounds = (files + context_.pool.threads() - 1) / context_.pool.threads();
      outline_.fence->seconds = (files > 0 ? options_.fence_wait.count() / 1e3 : 0) +
                                latency * kFencedRequests.For(rounds) +
                                std::max(latency, kCatalogSeconds) * facts_.requests;
    }
    return {};
  }

  const Context& context_;
  Storage& storage_;
  const ChangeOptions& options_;
  const OpenedTable& table_;
  const Recipe& recipe_;
  ChangeOutline& outline_;
  bool copies_;
  std::vector<const FilePlan*> touched_;
  CatalogFacts facts_;
  bool renames_ = false;
  bool may_rename_ = false;
};

}  // namespace

Status CompleteOutline(const Context& context, const ChangeOptions& options,
                       const OpenedTable& table, const Workspace& workspace, const Recipe& recipe,
                       const FilePlans& plans, ChangeOutline& outline) {
  return Outliner(context, options, table, recipe, outline).Run(workspace, plans);
}

}  // namespace recolumn
