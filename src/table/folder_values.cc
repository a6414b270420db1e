#include "table/folder_values.h"

#include <algorithm>
#include <ranges>

#include "base/path.h"
#include "cast/cast.h"
#include "schema/write_folder.h"

namespace recolumn {

std::optional<Scalar> KeyValueOf(const Type& type, std::string_view text) {
  if (type.IsText() || type.kind == TypeKind::kBinary || type.kind == TypeKind::kVoid) {
    return std::string(text);
  }
  Type target = type;
  if (target.kind == TypeKind::kTimestamp) {
    target = {.kind = TypeKind::kTimestamp, .precision = 6, .is_instant = true};
  }
  const auto cast = Cast::Make(Type::Of(TypeKind::kString), std::span(&target, 1), {});
  if (!cast) return std::nullopt;
  ValueBatch out;
  std::vector<Rejection> rejections;
  (*cast)->Apply({.lane = Lane::kBytes, .bytes = {text}}, out, rejections);
  if (!rejections.empty()) return std::nullopt;
  if (out.lane == Lane::kInt64) return out.ints.front();
  if (out.lane == Lane::kInt128) return out.wide_ints.front();
  return out.doubles.front();
}

FolderValues::FolderValues(std::string location, const TableDefinition& table)
    : location_(std::move(location)) {
  for (const Partition& partition : table.partitions) {
    std::vector<PartitionPart> parts;
    for (const auto& [key, value] : std::views::zip(table.partition_keys, partition.values)) {
      parts.push_back({key.name, value});
    }
    registered_.emplace(partition.location, std::move(parts));
  }
}

std::vector<std::optional<PartitionPart>> FolderValues::LevelsOf(std::string_view folder) const {
  std::vector<std::optional<PartitionPart>> levels;
  for (; !folder.empty(); folder = ParentOf(folder)) {
    if (const auto found = registered_.find(folder); found != registered_.end()) {
      levels.insert(levels.end(), found->second.rbegin(), found->second.rend());
      break;
    }
    if (folder == location_ || folder == ParentOf(location_) || IsTop(folder)) break;
    levels.push_back(ParsePartitionFolder(NameOf(folder)));
  }
  std::ranges::reverse(levels);
  return levels;
}

std::vector<std::vector<PartitionPart>> FolderValues::Of(std::string_view folder) const {
  std::vector<std::vector<PartitionPart>> all;
  for (std::string_view above = folder; all.empty() && !above.empty() && !IsTop(above);
       above = ParentOf(above)) {
    const auto [first, last] = registered_.equal_range(above);
    all.append_range(std::ranges::subrange(first, last) | std::views::values);
  }
  if (!all.empty()) return all;
  all.emplace_back();
  for (std::optional<PartitionPart>& level : LevelsOf(folder)) {
    if (level) all.back().push_back(*std::move(level));
  }
  return all;
}

bool HoldsTransactions(const Survey& survey) {
  return std::ranges::any_of(survey.files, [](const DataFile& file) {
    return file.shape->transactional || WriteFolder::Named(NameOf(ParentOf(file.entry.path)));
  });
}

}  // namespace recolumn
