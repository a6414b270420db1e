#include "catalog/metastore/patch.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "catalog/metastore/definition.h"

namespace recolumn::metastore {
namespace {

template <typename T>
Status PatchValue(const T& before, const T& after, T& current, std::string_view title) {
  if (before == after || current == after) return {};
  if (current != before) return ChangedMeanwhile(title);
  current = after;
  return {};
}

// One of the two may lie within the other, and then the longer decides.
std::optional<std::string> Moved(const std::string& path, const std::string& from,
                                 const std::string& to) {
  const bool is_at_start = IsWithin(path, from);
  if (IsWithin(path, to) && (!is_at_start || to.size() > from.size())) return path;
  if (is_at_start) return to + path.substr(from.size());
  return std::nullopt;
}

Status PatchPath(Storage& storage, const std::string& before, const std::string& after,
                 std::string& path) {
  if (before == after) return {};
  if (auto moved = Moved(path, before, after)) {
    path = *std::move(moved);
    return {};
  }
  // Another writer may spell the same place in another way.
  const auto resolved = ResolveStored(storage, path);
  const auto from = ResolveStored(storage, before);
  const auto to = ResolveStored(storage, after);
  const auto moved = resolved && from && to ? Moved(*resolved, *from, *to) : std::nullopt;
  if (!moved) return ChangedMeanwhile("the location");
  if (moved != *resolved) path = JoinPath(after, RelativeTo(*moved, *to));
  return {};
}

// Each field of Spark's schema, with all that is said of it as its type.
Result<ColumnSide> SparkFields(const Parameters& parameters, std::map<std::string, int>& ids) {
  RC_ASSIGN(const std::string text, SparkSchemaJson(parameters));
  ColumnSide fields;
  const auto read = [&](Json& schema) -> Status {
    for (const Json& field : schema.at("fields")) {
      const std::string name = field.at("name");
      const int id = ids.emplace(LowerCase(name), ids.size()).first->second;
      fields.push_back({id, {.name = name, .type = field.dump()}});
    }
    return {};
  };
  RC_TRY(ReadJson(text, read));
  return fields;
}

// For when Spark has added a column, or has written the same schema in another form.
Status MergeSparkSchema(const Patch& patch, Parameters& parameters) {
  std::map<std::string, int> ids;
  auto before = SparkFields(patch.before.parameters, ids);
  auto after = SparkFields(patch.after.parameters, ids);
  const auto current = SparkFields(parameters, ids);
  if (!before || !after || !current) return ChangedMeanwhile("Spark's copy of the schema");
  KeepDifferences(*before, *after);
  std::vector<Column> fields;
  for (const PatchColumn& entry : *current) fields.push_back(entry.column);
  const std::vector<Column> unchanged = fields;
  RC_TRY(PatchColumns(*before, *after, fields));
  if (fields == unchanged) return {};
  Names texts;
  for (const Column& field : fields) texts.push_back(field.type);
  SetSparkSchemaJson(parameters,
                     fmt::format(R"({{"type":"struct","fields":[{}]}})", Join(texts, ",")));
  return {};
}

Parameters Only(Parameters parameters, bool (*is_wanted)(std::string_view key)) {
  std::erase_if(parameters, [&](const auto& entry) { return !is_wanted(entry.first); });
  return parameters;
}

Status PatchSparkSchema(const Patch& patch, Parameters& parameters) {
  const Parameters before = Only(patch.before.parameters, IsSparkSchemaKey);
  const Parameters after = Only(patch.after.parameters, IsSparkSchemaKey);
  const Parameters current = Only(parameters, IsSparkSchemaKey);
  if (before == after || current == after) return {};
  if (current != before) return MergeSparkSchema(patch, parameters);
  for (const auto& [key, value] : before) parameters.erase(key);
  parameters.insert_range(after);
  return {};
}

Status PatchParameters(const Patch& patch, Parameters Side::* member, Parameters& parameters) {
  const auto value_in = [](const Parameters& map, const std::string& key) {
    return map.contains(key) ? std::optional(map.at(key)) : std::nullopt;
  };
  for (const Side* side : {&patch.before, &patch.after}) {
    for (const auto& [key, unused] : side->*member) {
      if (IsColumnStatistic(key) || IsSparkSchemaKey(key)) continue;
      std::optional<std::string> value = value_in(parameters, key);
      RC_TRY(PatchValue(value_in(patch.before.*member, key), value_in(patch.after.*member, key),
                        value, "the parameter " + key));
      parameters.erase(key);
      if (value) parameters[key] = *value;
    }
  }
  return {};
}

Status PatchSerde(const Patch& patch, Record& record) {
  Names classes = ClassesOf(record);
  RC_TRY(PatchValue(patch.before.classes, patch.after.classes, classes, "the format"));
  if (classes.size() != 3)
    return Fail(ErrorKind::kBadInput, "the journal's change of format is damaged");
  std::tie(record.input_format, record.output_format, record.serde) =
      std::tie(classes[0], classes[1], classes[2]);
  return PatchParameters(patch, &Side::serde_parameters, record.serde_parameters);
}

}  // namespace

const Patch& TablePatch::ForPartition(const Values& values) const {
  const auto found = unusual_partitions.find(values);
  return found == unusual_partitions.end() ? usual : unusual[found->second];
}

bool TablePatch::ChangesPartitions() const { return !usual.IsEmpty() || !unusual.empty(); }

bool IsSparkSchemaKey(std::string_view key) {
  return key == "spark.sql.sources.schema" || key == "spark.sql.sources.schema.numParts" ||
         key.starts_with("spark.sql.sources.schema.part.");
}

std::string* FindSerdePath(Record& record) {
  for (auto& [key, value] : record.serde_parameters) {
    if (EqualsIgnoringCase(key, "path")) return &value;
  }
  return nullptr;
}

Status ApplyPatch(Storage& storage, const Patch& patch, Record& record) {
  const auto& [before, after] = patch;
  const std::vector<Column> old_columns = record.columns;
  const Parameters old_copy = Only(record.parameters, IsSparkSchemaKey);
  // Glue lets a partition have no columns of its own.
  if (!record.columns.empty() || record.values.empty()) {
    RC_TRY(PatchColumns(before.columns, after.columns, record.columns));
  }
  RC_TRY(PatchValue(before.bucket_columns, after.bucket_columns, record.bucket_columns,
                    "the list of bucket columns"));
  RC_TRY(PatchValue(before.sort_columns, after.sort_columns, record.sort_columns,
                    "the list of sort columns"));
  RC_TRY(PatchValue(before.skew, after.skew, record.skew, "the list of skewed columns"));
  RC_TRY(PatchParameters(patch, &Side::parameters, record.parameters));
  RC_TRY(PatchSparkSchema(patch, record.parameters));
  const std::string old_serde = record.serde;
  RC_TRY(PatchSerde(patch, record));
  RC_TRY(PatchPath(storage, before.location, after.location, record.location));
  if (std::string* path = FindSerdePath(record)) {
    const Status moved = PatchPath(storage, before.serde_path, after.serde_path, *path);
    // No engine reads a partition's.
    if (record.values.empty()) RC_TRY(moved);
  }

  // Spark's copy is all that changes where it keeps the true columns to itself.
  const bool changes_copy = old_copy != Only(record.parameters, IsSparkSchemaKey);
  if (!AreSameColumns(old_columns, record.columns) || record.serde != old_serde ||
      (changes_copy && before.columns.empty())) {
    std::erase_if(record.parameters,
                  [](const auto& item) { return IsColumnStatistic(item.first); });
    record.parameters.insert_range(Only(after.parameters, IsColumnStatistic));
  }
  return {};
}

}  // namespace recolumn::metastore
