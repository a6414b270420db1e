#include "catalog/metastore/planning.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "catalog/metastore/definition.h"
#include "catalog/metastore/fence.h"
#include "catalog/projection.h"
#include "catalog/relocation.h"
#include "schema/name_index.h"
#include "schema/table_edit.h"
#include "schema/type_text.h"

namespace recolumn::metastore {
namespace {

ColumnSide Numbered(std::span<const Column> columns) {
  ColumnSide side;
  for (const Column& column : columns) side.push_back({static_cast<int>(side.size()), column});
  return side;
}

// `columns` with the edits made. Type strings that they leave alone keep their spelling.
Result<ColumnSide> Edited(std::span<const Column> columns, std::span<const Edit> edits) {
  const Type old = TypeOfColumns(columns);
  RC_ASSIGN(const FieldMapping mapping, MapDeclaredColumns(old, edits));
  ColumnSide side;
  int next_id = static_cast<int>(columns.size());
  for (const FieldMapping& child : mapping.children) {
    const Field field{child.name, MappedType(child), child.comment};
    const Column made = ColumnOf(field);
    if (child.source == FieldMapping::kAdded) {
      side.push_back({next_id++, made});
      continue;
    }
    Column column = columns[child.source];
    if (!EqualsIgnoringCase(column.name, made.name)) column.name = made.name;
    if (!EqualsIgnoringCase(TypeText(field.type), TypeText(old.children[child.source].type))) {
      column.type = made.type;
    }
    column.comment = made.comment;
    side.push_back({child.source, std::move(column)});
  }
  return side;
}

bool IsInScope(const CureScope& scope, const std::string& column) {
  return scope.columns.empty() || std::ranges::any_of(scope.columns, [&](const FieldPath& path) {
           return path.size() == 1 && EqualsIgnoringCase(path[0], column);
         });
}

void RemoveStraySpaces(const CureScope& scope, ColumnSide& side) {
  for (auto& [id, column] : side) {
    if (HasStraySpaces(column) && IsInScope(scope, column.name)) {
      column.type = TypeText(*ParseType(column.type));
    }
  }
}

// A partition's `own` columns as the `table` has them. A cure of some columns only retypes those.
ColumnSide Cured(std::span<const Column> own, std::span<const Column> table,
                 const CureScope& scope) {
  ColumnSide cured = scope.columns.empty() ? ColumnSide() : Numbered(own);
  const NameIndex names(own);
  int next_id = static_cast<int>(own.size());
  for (const Column& wanted : table) {
    const auto place = names.Find(wanted.name);
    PatchColumn entry =
        place ? PatchColumn{static_cast<int>(*place), own[*place]} : PatchColumn{next_id++, wanted};
    if (!IsSameType(entry.column.type, wanted.type)) entry.column.type = wanted.type;
    if (scope.columns.empty()) {
      cured.push_back(std::move(entry));
    } else if (place && IsInScope(scope, wanted.name)) {
      cured[*place] = std::move(entry);
    }
  }
  return cured;
}

template <typename T>
void SetIfDifferent(Patch& patch, T Side::* member, const T& before, T after) {
  if (before == after) return;
  patch.before.*member = before;
  patch.after.*member = std::move(after);
}

void SetParameters(Patch& patch, const Parameters& before, const Parameters& after) {
  const auto differs = [&](const std::string& key) {
    return !before.contains(key) || !after.contains(key) || before.at(key) != after.at(key);
  };
  const auto changes_copy = [&](const auto& entry) {
    return IsSparkSchemaKey(entry.first) && differs(entry.first);
  };
  const bool with_copy =
      std::ranges::any_of(before, changes_copy) || std::ranges::any_of(after, changes_copy);
  // Hive answers queries from statistics that are marked accurate, so that mark never comes back.
  const auto is_left_out = [&](const auto& entry) {
    return entry.first == "COLUMN_STATS_ACCURATE" ||
           !(IsSparkSchemaKey(entry.first) ? with_copy : differs(entry.first));
  };
  std::erase_if(patch.before.parameters = before, is_left_out);
  std::erase_if(patch.after.parameters = after, is_left_out);
}

class Planner {
 public:
  Planner(Storage& storage, const Traits& traits, const Record& table, const Intent& intent)
      : storage_(storage), traits_(traits), table_(table), intent_(intent) {}

  Status Prepare() {
    RC_ASSIGN(definition_, DefinitionOf(table_));
    RC_ASSIGN(root_, ResolveStored(storage_, definition_.location));
    RC_ASSIGN(edit_, TableEdit::Plan(definition_, intent_.edits));
    has_stand_ins_ = HasStandInColumns(table_);
    return {};
  }

  Result<Patch> ForTable() const {
    Patch patch;
    RC_TRY(AddColumns(table_, /*is_cured=*/intent_.cure != nullptr, patch));
    RC_TRY(AddLists(table_, patch));
    AddFormat(table_, patch);
    Parameters parameters = edit_->NewParameters();
    if (Moves()) {
      RC_TRY(AddMove(table_, patch));
      RC_TRY(MoveTemplate(parameters));
    }
    SetParameters(patch, table_.parameters, parameters);
    return patch;
  }

  Result<Patch> ForUsualPartition() {
    Record model = table_;
    model.location = definition_.location;
    return ForPartition(model, /*is_cured=*/intent_.cure != nullptr);
  }

  Result<Patch> ForPartition(const Record& partition) {
    bool is_cured = intent_.cure != nullptr;
    if (is_cured && intent_.cure->covers) {
      RC_ASSIGN(const std::string location, ResolveStored(storage_, partition.location));
      is_cured = intent_.cure->covers(location);
    }
    // Files that recolumn cannot read are not repaired, and may be read by position.
    return ForPartition(partition,
                        is_cured && (!partition.NamesFormat() ||
                                     SerdeOf(partition, table_).format != FileFormat::kOther));
  }

 private:
  bool Moves() const { return !intent_.move_to.empty(); }

  Result<Patch> ForPartition(const Record& partition, bool is_cured) {
    Patch patch;
    // Most partitions have the same columns as the one before them.
    if (!last_ || last_->columns != partition.columns || last_->is_cured != is_cured) {
      RC_TRY(AddColumns(partition, is_cured, patch));
      last_ = {partition.columns, is_cured, patch};
    }
    patch = last_->patch;
    RC_TRY(AddLists(partition, patch));
    AddFormat(partition, patch);
    if (Moves()) RC_TRY(AddMove(partition, patch));
    return patch;
  }

  void AddFormat(const Record& record, Patch& patch) const {
    const std::optional<FileFormat> format = FormatAfter(intent_.edits);
    if (!format || !record.NamesFormat() || has_stand_ins_ ||
        SerdeOf(record, table_).format == format)
      return;
    Record changed = record;
    ReformatParameters(changed.serde_parameters, *format);
    SetSerde(changed, {*format});
    SetIfDifferent(patch, &Side::classes, ClassesOf(record), ClassesOf(changed));
    std::ranges::set_difference(
        record.serde_parameters, changed.serde_parameters,
        std::inserter(patch.before.serde_parameters, patch.before.serde_parameters.end()));
    std::ranges::set_difference(
        changed.serde_parameters, record.serde_parameters,
        std::inserter(patch.after.serde_parameters, patch.after.serde_parameters.end()));
  }

  Status AddColumns(const Record& record, bool is_cured, Patch& patch) const {
    if (has_stand_ins_ || record.columns.empty()) return {};
    ColumnSide &before = patch.before.columns, &after = patch.after.columns;
    before = Numbered(record.columns);
    if (is_cured) {
      after = Cured(record.columns, table_.columns, *intent_.cure);
      RemoveStraySpaces(*intent_.cure, after);
    } else {
      RC_ASSIGN(after, Edited(WithLaterColumns(record.columns), intent_.edits));
    }
    KeepDifferences(before, after);
    return {};
  }

  // A partition lacks the columns that were added to its table after it was made. It needs them
  // before it gets another, or engines that go by position would pair the wrong ones.
  std::vector<Column> WithLaterColumns(std::vector<Column> columns) const {
    const std::span<const Column> all = table_.columns;
    const bool shifts = std::ranges::any_of(intent_.edits, [](const Edit& edit) {
      return edit.path.size() == 1 &&
             (edit.kind == Edit::Kind::kAdd || edit.kind == Edit::Kind::kMove);
    });
    if (shifts && columns.size() < all.size() &&
        AreSameColumns(columns, all.first(columns.size()))) {
      columns.append_range(all.subspan(columns.size()));
    }
    return columns;
  }

  std::string NewNameOf(const std::string& name) const {
    const std::string now = edit_->NewNameOf(name).value_or(name);
    return EqualsIgnoringCase(now, name) ? name : LowerCase(now);
  }

  Status AddLists(const Record& record, Patch& patch) const {
    if (intent_.edits.empty()) return {};
    Names buckets;
    for (const std::string& name : record.bucket_columns) buckets.push_back(NewNameOf(name));
    SetIfDifferent(patch, &Side::bucket_columns, record.bucket_columns, std::move(buckets));
    std::vector<SortColumn> sorted;
    for (const auto& [name, ascending] : record.sort_columns) {
      if (!edit_->KeepsValuesOf(name)) break;
      sorted.push_back({NewNameOf(name), ascending});
    }
    SetIfDifferent(patch, &Side::sort_columns, record.sort_columns, std::move(sorted));

    Skew skew{.values = record.skew.values};
    for (const std::string& name : record.skew.columns) {
      if (edit_->KeepsValuesOf(name)) skew.columns.push_back(NewNameOf(name));
    }
    if (skew.columns.size() < record.skew.columns.size()) skew = {};
    if (skew != record.skew && record.skew_has_folders) return SkewedFolders(record);
    SetIfDifferent(patch, &Side::skew, record.skew, std::move(skew));
    return {};
  }

  static std::unexpected<Error> SkewedFolders(const Record& record) {
    return Fail(ErrorKind::kRefused,
                fmt::format("SKEWED BY keeps the names and values of {} in folder names",
                            Join(record.skew.columns, ", ")),
                "remove SKEWED BY from the table's definition first");
  }

  // What `spelled` starts with, before and after the move. Partitions that lie alike share it.
  Result<std::pair<std::string, std::string>> MoveOf(std::string_view spelled) const {
    RC_ASSIGN(const std::string path, ResolveStored(storage_, spelled));
    std::string moved = PathInCopy(path, root_, intent_.move_to);
    while (spelled.ends_with('/') && !spelled.ends_with(":/")) spelled.remove_suffix(1);
    for (std::string_view rest = path;
         rest != root_ && !IsTop(rest) && !IsTop(ParentOf(rest)) && NameOf(rest) == NameOf(spelled);
         rest = ParentOf(rest)) {
      spelled = ParentOf(spelled);
      moved = std::string(ParentOf(moved));
    }
    return std::pair(std::string(spelled), SpellLocation(moved, traits_, spelled));
  }

  Status AddMove(Record record, Patch& patch) const {
    if (record.skew_has_folders) return SkewedFolders(record);
    const std::string* path = FindSerdePath(record);
    // Spark gives a table whose columns it keeps to itself a made-up location.
    if (!record.location.contains("__PLACEHOLDER__")) {
      RC_ASSIGN(std::tie(patch.before.location, patch.after.location), MoveOf(record.location));
    }
    if (path == nullptr) return {};
    const auto resolved = ResolveStored(storage_, *path);
    if (!resolved || !IsWithin(*resolved, root_)) return {};
    RC_ASSIGN(std::tie(patch.before.serde_path, patch.after.serde_path), MoveOf(*path));
    return {};
  }

  Status MoveTemplate(Parameters& parameters) const {
    for (auto& [key, pattern] : parameters) {
      if (!EqualsIgnoringCase(key, kLocationTemplate)) continue;
      RC_ASSIGN(const auto move, MoveOf(TemplateRoot(pattern)));
      pattern = move.second + pattern.substr(move.first.size());
    }
    return {};
  }

  struct Planned {
    std::vector<Column> columns;
    bool is_cured;
    Patch patch;
  };

  Storage& storage_;
  const Traits& traits_;
  const Record& table_;
  const Intent& intent_;
  TableDefinition definition_;
  std::string root_;
  std::optional<TableEdit> edit_;
  bool has_stand_ins_ = false;
  std::optional<Planned> last_;
};

// Whether the usual patch and its reverse do to `partition` just what its own patch would.
bool IsServedBy(Storage& storage, const Patch& usual, const Patch& own, const Record& partition) {
  if (own == usual) return true;
  Record wanted, made;
  static_cast<Fields&>(wanted) = static_cast<Fields&>(made) = partition.fields();
  wanted.parameters = made.parameters = {};
  const Fields start = made.fields();
  return ApplyPatch(storage, own, wanted) && ApplyPatch(storage, usual, made) &&
         made.fields() == wanted.fields() &&
         ApplyPatch(storage, {usual.after, usual.before}, made) && made.fields() == start;
}

}  // namespace

Result<Patch> PlanTablePatch(Storage& storage, const Traits& traits, const Record& table,
                             const Intent& intent) {
  Planner planner(storage, traits, table, intent);
  RC_TRY(planner.Prepare());
  return planner.ForTable();
}

Result<TablePatch> PlanPatch(Storage& storage, Service& service, const Record& table,
                             const Intent& intent) {
  Planner planner(storage, service.traits(), table, intent);
  RC_TRY(planner.Prepare());
  TablePatch patch;
  RC_ASSIGN(patch.table, planner.ForTable());
  if (table.partition_keys.empty()) return patch;

  RC_ASSIGN(patch.usual, planner.ForUsualPartition());
  const auto plan_page = [&](std::vector<Record>& page) -> Status {
    for (Record& partition : page) {
      TakeFence(partition);
      RC_ASSIGN(Patch own,
                At("partition " + Join(partition.values, "/"), planner.ForPartition(partition)));
      if (IsServedBy(storage, patch.usual, own, partition)) continue;
      const size_t index = std::ranges::find(patch.unusual, own) - patch.unusual.begin();
      if (index == patch.unusual.size()) patch.unusual.push_back(std::move(own));
      patch.unusual_partitions[partition.values] = index;
    }
    return {};
  };
  RC_TRY(service.ListPartitions(table, Service::Detail::kWhole, plan_page));
  return patch;
}

}  // namespace recolumn::metastore
