#include "schema/table_edit.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "schema/catalog_limits.h"
#include "schema/hive_type.h"
#include "schema/merge.h"
#include "schema/spark_schema.h"
#include "schema/type_text.h"

namespace recolumn {
namespace {

void KeepDeclarable(FieldMapping& mapping) {
  for (FieldMapping& child : mapping.children) KeepDeclarable(child);
  if (mapping.source == FieldMapping::kAdded) mapping.type = DeclarableTypeOf(mapping.type);
  if (mapping.casts.empty()) return;
  mapping.casts = {DeclarableTypeOf(mapping.casts.back())};
  if (HiveTypeOf(mapping.type) == mapping.casts.back()) mapping.casts.clear();
}

// Names and types alone miss a column that is dropped and added again, or swapped with another.
bool KeepsPlaces(const FieldMapping& mapping) {
  return std::ranges::equal(mapping.children | std::views::transform(&FieldMapping::source),
                            std::views::iota(0, static_cast<int>(mapping.children.size())));
}

std::vector<std::string> SplitAtCommas(std::string_view text) {
  std::vector<std::string> names;
  for (const auto name : std::views::split(text, ','))
    names.emplace_back(Trim(std::string_view(name)));
  return names;
}

}  // namespace

Result<FieldMapping> MapDeclaredColumns(const Type& columns, std::span<const Edit> edits) {
  RC_ASSIGN(FieldMapping mapping, ApplyEditsToTable(columns, edits));
  KeepDeclarable(mapping);
  return mapping;
}

Result<TableEdit> TableEdit::Plan(const TableDefinition& table, std::span<const Edit> edits) {
  RC_ASSIGN(FieldMapping mapping, MapDeclaredColumns(table.columns, edits));
  for (const FieldMapping& column : mapping.children) {
    const bool is_new = column.source == FieldMapping::kAdded;
    RC_TRY(CheckDeclarable({column.name, MappedType(column), column.comment},
                           is_new ? nullptr : &table.columns.children[column.source],
                           /*any_names=*/!table.provider.empty()));
  }
  TableEdit planned(table, std::move(mapping));
  planned.format_ = FormatAfter(edits);
  for (const Edit& edit : edits) {
    if (edit.kind != Edit::Kind::kRename || edit.path.size() != 1) continue;
    std::ranges::replace(planned.joined_, edit.path.front(), edit.text);
    if (edit.joins) planned.joined_.push_back(edit.text);
  }
  return planned;
}

const FieldMapping* TableEdit::MappingOf(const std::string& column) const {
  const auto index = FindChild(table_->columns, column);
  if (!index) return nullptr;
  const auto found =
      std::ranges::find(mapping_.children, static_cast<int>(*index), &FieldMapping::source);
  return found == mapping_.children.end() ? nullptr : &*found;
}

std::optional<std::string> TableEdit::NewNameOf(const std::string& column) const {
  if (!FindChild(table_->columns, column)) return column;
  const FieldMapping* mapping = MappingOf(column);
  if (mapping == nullptr) return std::nullopt;
  return mapping->name == table_->columns.children[mapping->source].name ? column : mapping->name;
}

std::vector<std::string> TableEdit::NewNamesOf(std::span<const std::string> columns) const {
  std::vector<std::string> names;
  for (const std::string& column : columns) {
    if (auto name = NewNameOf(column)) names.push_back(*std::move(name));
  }
  return names;
}

bool TableEdit::KeepsValuesOf(const std::string& column) const {
  const FieldMapping* mapping = MappingOf(column);
  if (mapping == nullptr || std::ranges::contains(joined_, mapping->name)) return false;
  const Type& old_type = table_->columns.children[mapping->source].type;
  const Type type = MappedType(*mapping);
  return type == old_type || (type.kind == old_type.kind && CommonLeafType(old_type, type) == type);
}

std::vector<std::string> TableEdit::StillSorted(std::span<const std::string> columns) const {
  const auto broken =
      std::ranges::find_if(columns, [&](const auto& column) { return !KeepsValuesOf(column); });
  return NewNamesOf({columns.begin(), broken});
}

void TableEdit::UpdateSparkSchema(Parameters& parameters) const {
  const auto old_json = SparkSchemaJson(parameters);
  if (old_json && old_json->empty()) return;
  Type schema = MappedType(mapping_);
  schema.children.append_range(table_->partition_keys);
  // A copy that cannot be read is of no use to Spark either, and is made afresh.
  const std::string json =
      old_json
          .and_then([&](const auto& old) { return MapSparkSchema(old, table_->columns, mapping_); })
          .and_then([&](const auto& mapped) { return AlignSparkSchema(mapped, schema); })
          .value_or(SparkSchemaText(schema));
  if (!old_json || json != *old_json) SetSparkSchemaJson(parameters, json);
}

Parameters TableEdit::NewParameters() const {
  Parameters parameters = table_->parameters;
  UpdateSparkSchema(parameters);
  if (format_) ReformatParameters(parameters, *format_);
  if (format_.value_or(table_->format) == table_->format && joined_.empty() &&
      KeepsPlaces(mapping_) && TypeText(MappedType(mapping_)) == TypeText(table_->columns))
    return parameters;

  std::erase_if(parameters, [](const auto& entry) { return IsColumnStatistic(entry.first); });
  SetSparkColumnList(parameters, "Bucket", NewNamesOf(SparkColumnList(parameters, "Bucket")));
  SetSparkColumnList(parameters, "Sort", StillSorted(SparkColumnList(parameters, "Sort")));
  for (const char* key : {"orc.bloom.filter.columns", "parquet.bloom.filter.columns"}) {
    if (!parameters.contains(key)) continue;
    const auto old_names = SplitAtCommas(parameters[key]);
    const auto names = NewNamesOf(old_names);
    if (names != old_names) parameters[key] = Join(names, ",");
    if (names.empty()) parameters.erase(key);
  }
  return parameters;
}

}  // namespace recolumn
