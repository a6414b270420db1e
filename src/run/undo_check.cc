// The reasons not to roll a run back.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "base/path.h"
#include "base/text.h"
#include "plan/misreading.h"
#include "plan/positions.h"
#include "plan/replay.h"
#include "run/evidence.h"
#include "run/swap.h"
#include "run/undo.h"
#include "schema/merge.h"
#include "storage/folders.h"
#include "table/listing.h"

namespace recolumn {
namespace {

using Role = JournalEntry::Role;

std::unexpected<Error> Refuse(const RunFolder& run, std::vector<std::string> files,
                              std::string_view problem, const std::string& table) {
  constexpr size_t kMostNamed = 10;
  const std::string count = Counted(std::ssize(files), "file");
  if (files.size() > kMostNamed) {
    files.resize(kMostNamed);
    files.emplace_back("...");
  }
  const Recipe& recipe = run.journal.recipe;
  std::vector<std::string> words;
  for (const std::string& change : ReverseChanges(recipe.columns_before, recipe.edits)) {
    words.push_back(ShellWord(change));
  }
  std::string next = "put things back as the run left them";
  if (!words.empty() && (run.journal.source.empty() || run.journal.switches)) {
    next = fmt::format("change the table back instead: recolumn alter {} {}", ShellWord(table),
                       Join(words, " "));
  }
  if (recipe.kind == Recipe::Kind::kConvert && recipe.serdes.usual.format != FileFormat::kText) {
    next = fmt::format("convert the table back instead: recolumn convert {} --to {}",
                       ShellWord(table), FormatName(recipe.serdes.usual.format));
  }
  return FailAt(ErrorKind::kRefused, Join(files, ", "),
                fmt::format("cannot roll back run {}: {} {}", run.journal.id, count, problem),
                next);
}

Status CheckOwnFiles(Storage& storage, const RunFolder& run, const std::string& table) {
  std::vector<std::string> changed;
  std::vector<std::string> lost;
  for (const JournalEntry& entry : run.journal.files) {
    if (entry.role != Role::kData && entry.role != Role::kQuarantined) continue;
    // What others have made of a loaded file is theirs, and stays.
    if (run.journal.recipe.kind == Recipe::Kind::kIngest && !run.journal.needs_swap) continue;
    const Replacement back = ReplacementOf(run, entry, Direction::kBackward);
    RC_ASSIGN(const Standing standing, StandingOf(storage, run.root, back));
    if (standing == Standing::kOvertaken && run.journal.state == RunState::kDone) {
      changed.push_back(run.InTable(back.from.path.empty() ? back.to.path : back.from.path));
    }
    // A merged file that has gone took its rows with it.
    if (standing == Standing::kDone && back.to.path.empty() && run.journal.state == RunState::kDone)
      changed.push_back(run.InTable(back.from.path));
    if (standing != Standing::kPending || back.to.path.empty()) continue;
    RC_ASSIGN(const bool kept, HasVersion(storage, back.content.path, back.content.version));
    if (!kept) lost.push_back(back.content.path);
    if (back.from.path.empty() || back.from.path == back.to.path) continue;
    RC_ASSIGN(const auto taken, storage.Stat(run.InTable(back.to.path)));
    if (taken && taken->version != back.from.version && taken->version != back.to.version)
      changed.push_back(taken->path);
  }
  if (!changed.empty()) return Refuse(run, changed, "changed or went since", table);
  if (!lost.empty()) return Refuse(run, lost, "that it kept as originals changed or went", table);
  return {};
}

// A copy whose source is gone is the only one.
Status CheckSources(Storage& storage, const RunFolder& run, const std::string& table) {
  std::vector<std::string> gone;
  for (const JournalEntry& entry : run.journal.files) {
    std::string path = entry.owner.path;
    RC_ASSIGN(const auto source, storage.Stat(path));
    if (!source) gone.push_back(std::move(path));
  }
  return gone.empty() ? Status() : Refuse(run, gone, "that it copied went since", table);
}

// The table is about to lead back to its source, which lacks what was written since the switch.
Status CheckSwitchedCopy(const Context& context, const RunFolder& run, const std::string& table) {
  std::map<std::string, FileVersion> made;
  for (const JournalEntry& entry : run.journal.files)
    made[run.InTable(entry.after.path)] = entry.after.version;
  std::vector<std::string> foreign;
  RC_ASSIGN(const Listing listing, ListTable(context.storage, context.pool, context.progress,
                                             run.Target(), {.may_be_missing = true}));
  for (const FileEntry& file : listing.visible) {
    const auto ours = made.extract(file.path);
    if (!ours || ours.mapped() != file.version) foreign.push_back(file.path);
  }
  for (const auto& [path, version] : made) foreign.push_back(path);
  return foreign.empty() ? Status()
                         : Refuse(run, foreign, "came, changed or went since the switch", table);
}

// Whether `stored` holds a field under a name that the mapping of the table's columns introduced.
bool HoldsNewField(const Type& stored, const Type& before, const FieldMapping& mapping) {
  return std::ranges::any_of(mapping.children, [&](const FieldMapping& child) {
    const auto index = FindChild(stored, child.name);
    if (!index) return false;
    if (child.source == FieldMapping::kAdded) return true;
    const Field& old = before.children[child.source];
    return !EqualsIgnoringCase(old.name, child.name) ||
           HoldsNewField(stored.children[*index].type, old.type, child);
  });
}

// Whether a file that holds no schema, and was written for the new columns, needs them.
bool DependsOnRun(const Recipe& recipe, const FileShape& file) {
  const bool goes_by_name = file.text && file.text->dialect.IsJson();
  if (!goes_by_name && ShiftsColumns(recipe)) return true;
  return std::ranges::any_of(recipe.edits, [&](const Edit& edit) {
    return edit.kind == Edit::Kind::kRetype || edit.kind == Edit::Kind::kAdd ||
           (edit.kind == Edit::Kind::kRename && goes_by_name);
  });
}

// Partitions may have been added since the run.
Result<std::vector<std::string>> OtherLocations(Storage& storage, const RunFolder& run) {
  RC_ASSIGN(const CatalogChange change, CatalogChange::Of(storage, run));
  if (!change.Changes()) return run.journal.other_locations;
  RC_ASSIGN(TableDefinition table, change.catalog->Read());
  return std::move(table.other_locations);
}

Status CheckLaterFiles(const Context& context, const RunFolder& run, const std::string& table) {
  const Journal& journal = run.journal;
  const Recipe& recipe = journal.recipe;
  if (recipe.kind == Recipe::Kind::kRepair || !recipe.IsOneForOne()) return {};
  std::unordered_set<std::string> own;
  for (const JournalEntry& entry : journal.files) {
    if (entry.role != Role::kData) continue;
    own.insert({run.InTable(entry.before.path), run.InTable(entry.after.path)});
  }
  RC_ASSIGN(const auto other_locations, OtherLocations(context.storage, run));
  const SurveyFilter others{
      .reads = [&](const FileEntry& file) { return !own.contains(file.path); },
      .other_locations = other_locations,
      .may_be_missing = true,
      .serdes = recipe.serdes,
      .columns = recipe.columns_after};
  RC_ASSIGN(const Survey survey, SurveyTable(context, run.Target(), others));

  RC_ASSIGN(const FieldMapping mapping, ApplyEditsToTable(recipe.columns_before, recipe.edits));
  Type retyped = recipe.columns_before;
  std::erase_if(retyped.children, [&](const Field& column) {
    const Field* now = FindField(recipe.columns_after, {column.name});
    return now == nullptr || now->type == column.type;
  });
  std::vector<std::string> misread;
  for (const DataFile& file : survey.files) {
    const bool is_later = file.entry.version.modified_ns >= journal.published_ns;
    if (recipe.kind == Recipe::Kind::kConvert) {
      const bool was_there =
          !is_later && journal.schemas.left.contains(SchemaDigest(file.shape->schema));
      if (!was_there && file.shape->format != recipe.serdes.Of(file.entry.path).format)
        misread.push_back(file.entry.path);
      continue;
    }
    // Such a file does not show which columns it was written for.
    if (file.shape->text || HasPlaceholderNames(file.shape->schema)) {
      if (is_later && DependsOnRun(recipe, *file.shape)) misread.push_back(file.entry.path);
      continue;
    }
    const std::string schema = SchemaDigest(file.shape->schema);
    const bool is_new_schema = journal.schemas.made.contains(schema);
    if ((journal.schemas.replaced.contains(schema) && !is_new_schema) ||
        (journal.schemas.left.contains(schema) && !is_later)) {
      continue;
    }
    RC_ASSIGN(const Misreading misreading,
              MisreadingOf(recipe.engines,
                           file.shape->format == FileFormat::kOrc ? recipe.columns_before : retyped,
                           *file.shape, EvidenceFrom(context.storage, file)));
    if (misreading != Misreading::kNone ||
        HoldsNewField(file.shape->schema, recipe.columns_before, mapping)) {
      misread.push_back(file.entry.path);
    }
  }
  if (misread.empty()) return {};
  return Refuse(run, misread, "written since would be misread under the old columns", table);
}

Status CheckSwap(Storage& storage, const RunFolder& run) {
  const Journal& journal = run.journal;
  if (run.IsRemote() || journal.fenced || journal.no_fence || !journal.needs_swap ||
      journal.totals.files_changed < 2)
    return {};
  const auto path_of = [](const JournalEntry& entry) -> const std::string& {
    return std::max(entry.before.path, entry.after.path);
  };
  std::string_view folder = ParentOf(path_of(journal.files.front()));
  for (const JournalEntry& entry : journal.files) folder = CommonFolder(folder, path_of(entry));
  RC_ASSIGN(const bool may, MaySwap(storage, run.InTable(std::string(folder)), run.path));
  return may ? Status() : CannotSwap(run.Target());
}

}  // namespace

Status CheckUndo(const Context& context, const RunFolder& run, const std::string& table) {
  const RunState state = run.journal.state;
  if (state == RunState::kStaging || state == RunState::kRollingBack) return {};
  if (state == RunState::kVacuumed) {
    Error refusal = Refuse(run, {}, "", table).error();
    refusal.what =
        fmt::format("cannot roll back run {}: `vacuum` has deleted its originals", run.journal.id);
    if (run.journal.recipe.edits.empty()) refusal.next.clear();
    return std::unexpected(refusal);
  }
  if (!run.journal.source.empty()) {
    if (run.journal.switches && state == RunState::kDone)
      RC_TRY(CheckSwitchedCopy(context, run, table));
    return CheckSources(context.storage, run, table);
  }
  RC_TRY(CheckOwnFiles(context.storage, run, table));
  RC_TRY(CheckLaterFiles(context, run, table));
  RC_TRY(CheckSwap(context.storage, run));
  RC_ASSIGN(const CatalogChange change, CatalogChange::Of(context.storage, run));
  return change.Reversed().Check();
}

}  // namespace recolumn
