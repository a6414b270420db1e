#include "table/infer.h"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_set>

#include "base/path.h"
#include "base/text.h"
#include "schema/hive_type.h"
#include "schema/partition_path.h"

namespace recolumn {
namespace {

FileFormat CommonestFormat(const Survey& survey) {
  constexpr std::array kFormats = {FileFormat::kParquet, FileFormat::kOrc, FileFormat::kText};
  return std::ranges::max(kFormats, {}, [&](FileFormat format) {
    return std::ranges::count(survey.files, format,
                              [](const DataFile& file) { return file.shape->format; });
  });
}

// No engine takes a definition with two names that differ only in letter case.
void KeepFirstOfEachName(Type& type, std::set<std::string> taken = {}) {
  std::vector<Field> kept;
  for (Field& field : type.children) {
    if (!taken.insert(LowerCase(field.name)).second) continue;
    KeepFirstOfEachName(field.type);
    kept.push_back(std::move(field));
  }
  type.children = std::move(kept);
}

// Whether a registered partition's folders are its bare values, as in 2023/05/01.
bool HasBareFolders(const TableDefinition& table) {
  return std::ranges::any_of(table.partitions, [&](const Partition& partition) {
    std::string path = table.location;
    for (const auto& value : partition.values) path = JoinPath(path, value.value_or(""));
    return path == partition.location;
  });
}

}  // namespace

InferredTable InferTable(const Survey& survey, const std::optional<PathTemplate>& layout) {
  InferredTable inferred;
  TableDefinition& table = inferred.definition;
  table.name = TableNameFor(survey.location);
  table.location = survey.location;
  table.format = CommonestFormat(survey);

  std::unordered_set<const FileShape*> seen;
  std::vector<MergeInput> inputs;
  for (const DataFile& file : survey.files) {
    if (file.shape->format != table.format || !seen.insert(file.shape.get()).second) continue;
    if (file.shape->text && inferred.shapes.empty()) table.dialect = file.shape->text->dialect;
    inferred.shapes.push_back(file.shape.get());
    inputs.push_back({&file.shape->schema, file.shape->null_leaves});
  }
  inferred.merged = MergeSchemas(inputs);
  if (survey.text_guess) inferred.merged.schema = survey.text_guess->columns;

  InferredPartitions found = InferPartitions(survey, layout);
  std::set<std::string> key_names;
  for (const Field& key : found.keys) key_names.insert(LowerCase(key.name));
  table.columns = DeclarableTypeOf(inferred.merged.schema);
  KeepFirstOfEachName(table.columns, std::move(key_names));
  table.partition_keys = std::move(found.keys);
  table.partitions = std::move(found.unusual);
  inferred.partitions = std::move(found.all);
  return inferred;
}

InferredTable InferTableLike(const Survey& survey, const TableDefinition& declared,
                             const std::optional<PathTemplate>& layout) {
  PathTemplate by_keys;
  for (const Field& key : declared.partition_keys) by_keys.levels.push_back({.key = key.name});
  InferredTable inferred = InferTable(survey, layout.value_or(by_keys));
  TableDefinition& table = inferred.definition;
  table.database = declared.database;
  table.name = declared.name;
  table.partition_keys = declared.partition_keys;

  const bool takes_bare_folders = layout || HasBareFolders(declared);
  std::set<std::string> registered;
  for (const Partition& partition : declared.partitions) registered.insert(partition.location);
  const auto is_unusual = [&](const Partition& partition) {
    return !IsUsualPartitionPath(RelativeTo(partition.location, survey.location),
                                 table.partition_keys, partition.values);
  };
  for (std::vector<Partition>* list : {&table.partitions, &inferred.partitions}) {
    std::erase_if(*list, [&](const Partition& partition) {
      return registered.contains(partition.location) ||
             (!takes_bare_folders && is_unusual(partition));
    });
    list->append_range(declared.partitions);
    std::ranges::sort(*list, {}, &Partition::location);
  }
  return inferred;
}

std::string TableNameFor(std::string_view path) {
  std::string name = LowerCase(NameOf(path));
  for (const std::string_view extension : {".sql", ".hql", ".ddl", ".parquet", ".orc", ".gz",
                                           ".bz2", ".zst", ".csv", ".tsv", ".json", ".jsonl"}) {
    if (name.ends_with(extension)) name.resize(name.size() - extension.size());
  }
  const auto is_unusual = [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); };
  if (std::ranges::all_of(name, is_unusual)) return "t";
  std::ranges::replace_if(name, is_unusual, '_');
  return name;
}

}  // namespace recolumn
