#include "catalog/metastore/column_patch.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "catalog/metastore/definition.h"
#include "schema/type_text.h"

namespace recolumn::metastore {
namespace {

// A side, by id and by name in lower case.
class IndexedSide {
 public:
  explicit IndexedSide(const ColumnSide& side) : side_(side) {
    for (const PatchColumn& entry : side) {
      by_id_[entry.id] = &entry.column;
      by_name_[LowerCase(entry.column.name)] = &entry;
    }
  }

  const ColumnSide& all() const { return side_; }
  const Column* WithId(int id) const { return by_id_.contains(id) ? by_id_.at(id) : nullptr; }
  const PatchColumn* Named(const std::string& name) const {
    const auto found = by_name_.find(LowerCase(name));
    return found == by_name_.end() ? nullptr : found->second;
  }

 private:
  const ColumnSide& side_;
  std::map<int, const Column*> by_id_;
  std::map<std::string, const PatchColumn*> by_name_;
};

// The order of the names of `side` that `other` has too.
Names SharedNames(const IndexedSide& side, const IndexedSide& other) {
  Names names;
  for (const auto& [id, column] : side.all()) {
    if (other.Named(column.name) != nullptr) names.push_back(LowerCase(column.name));
  }
  return names;
}

// The order of the columns of `side` that `other` has too, under whatever name.
std::vector<int> SharedIds(const IndexedSide& side, const IndexedSide& other) {
  std::vector<int> ids;
  for (const auto& [id, column] : side.all()) {
    if (other.WithId(id) != nullptr) ids.push_back(id);
  }
  return ids;
}

// Whether `found` is as `column` in all that sets that apart from its `counterpart`, if it has one.
bool IsAs(const Column& found, const Column& column, const Column* counterpart) {
  if (!column.type.empty() && !IsSameType(found.type, column.type)) return false;
  if (counterpart == nullptr) return true;
  if (counterpart->comment != column.comment && found.comment != column.comment) return false;
  const bool respells =
      counterpart->type != column.type && IsSameType(counterpart->type, column.type);
  return !respells || EqualsIgnoringCase(found.type, column.type);
}

// What `current` has otherwise than `side`, of all that differs between `side` and `other`.
std::string Difference(const IndexedSide& side, const IndexedSide& other,
                       const IndexedSide& current) {
  for (const auto& [id, column] : side.all()) {
    const Column* counterpart = other.WithId(id);
    if (counterpart != nullptr && *counterpart == column) continue;
    const PatchColumn* found = current.Named(column.name);
    if (found == nullptr || !IsAs(found->column, column, counterpart)) {
      return "the column " + NameText(column.name);
    }
  }
  for (const auto& [id, column] : other.all()) {
    if (side.Named(column.name) == nullptr && current.Named(column.name) != nullptr) {
      return "the column " + NameText(column.name);
    }
  }
  const bool reorders = SharedNames(side, other) != SharedNames(other, side) ||
                        SharedIds(side, other) != SharedIds(other, side);
  const bool is_in_order = SharedNames(side, current) == SharedNames(current, side);
  return !reorders || is_in_order ? "" : "the order of the columns";
}

constexpr int kForeign = -1;

// Renames, changes and drops. Columns that the patch does not know get the id kForeign.
ColumnSide Changed(const IndexedSide& before, const IndexedSide& after,
                   const std::vector<Column>& columns) {
  ColumnSide changed;
  for (Column column : columns) {
    const PatchColumn* was = before.Named(column.name);
    if (was != nullptr) {
      const Column* now = after.WithId(was->id);
      if (now == nullptr) continue;
      if (now->name != was->column.name) column.name = now->name;
      if (now->type != was->column.type) column.type = now->type;
      if (now->comment != was->column.comment) column.comment = now->comment;
    }
    changed.push_back({was == nullptr ? kForeign : was->id, std::move(column)});
  }
  return changed;
}

// Foreign columns keep their places.
void PutInOrder(const ColumnSide& model, ColumnSide& columns) {
  std::map<int, Column> known;
  for (PatchColumn& entry : columns) {
    if (entry.id != kForeign) known[entry.id] = std::move(entry.column);
  }
  auto place = columns.begin();
  for (const PatchColumn& entry : model) {
    if (!known.contains(entry.id)) continue;
    while (place->id == kForeign) ++place;
    *place++ = {entry.id, std::move(known.at(entry.id))};
  }
}

void AddNew(const IndexedSide& before, const ColumnSide& after, ColumnSide& columns) {
  for (auto entry = after.begin(); entry != after.end(); ++entry) {
    if (before.WithId(entry->id) != nullptr) continue;
    auto place = columns.end();
    for (auto earlier = entry; earlier != after.begin() && place == columns.end();) {
      place = std::ranges::find(columns, (--earlier)->id, &PatchColumn::id);
    }
    columns.insert(place == columns.end() ? columns.begin() : place + 1, *entry);
  }
}

}  // namespace

std::unexpected<Error> ChangedMeanwhile(std::string_view what) {
  return Fail(ErrorKind::kRefused, fmt::format("{} has been changed by someone else since", what),
              "undo that change in the catalog, and try again");
}

void KeepDifferences(ColumnSide& before, ColumnSide& after) {
  if (before == after) before = after = {};
  std::map<int, Column*> old_columns;
  for (auto& [id, column] : before) old_columns[id] = &column;
  for (auto& [id, now] : after) {
    if (!old_columns.contains(id)) continue;
    Column& was = *old_columns.at(id);
    was.rest = now.rest = "";
    if (was.comment == now.comment) was.comment = now.comment = "";
    if (was.name == now.name && was.type == now.type) was.type = now.type = "";
  }
}

Status PatchColumns(const ColumnSide& before, const ColumnSide& after,
                    std::vector<Column>& columns) {
  if (before == after) return {};
  ColumnSide listed;
  for (const Column& column : columns) listed.push_back({kForeign, column});
  const IndexedSide from(before), to(after), current(listed);
  if (Difference(to, from, current).empty()) return {};
  if (const std::string what = Difference(from, to, current); !what.empty()) {
    return ChangedMeanwhile(what);
  }
  ColumnSide changed = Changed(from, to, columns);
  if (SharedIds(from, to) != SharedIds(to, from)) PutInOrder(after, changed);
  AddNew(from, after, changed);
  columns.clear();
  for (PatchColumn& entry : changed) columns.push_back(std::move(entry.column));
  return {};
}

Names ChangedColumns(const ColumnSide& before, const ColumnSide& after) {
  std::set<std::string> names;
  for (const ColumnSide* side : {&before, &after}) {
    for (const auto& [id, column] : *side) {
      if (!column.type.empty()) names.insert(LowerCase(column.name));
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace recolumn::metastore
