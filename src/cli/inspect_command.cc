#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "api/inspect.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/grid.h"
#include "cli/size_chart.h"
#include "schema/type_text.h"

namespace recolumn::cli {
namespace {

template <typename T>
Json OrNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

std::optional<std::string> Bound(const InspectedColumn& leaf, const std::optional<Scalar>& bound) {
  return bound.transform([&](const Scalar& value) { return BoundText(leaf.stored, value); });
}

Json GroupJson(const Inspection& inspection, const GroupLayout& group) {
  Json chunks = Json::array();
  for (size_t i = 0; i < group.chunks.size(); ++i) {
    const ChunkLayout& chunk = group.chunks[i];
    const InspectedColumn& leaf = inspection.leaves[i];
    chunks.push_back({{"column", PathText(leaf.path)},
                      {"codec", chunk.codec},
                      {"encodings", chunk.encodings},
                      {"bytes", chunk.stored_bytes},
                      {"uncompressed_bytes", OrNull(chunk.uncompressed_bytes)},
                      {"values", chunk.values},
                      {"nulls", OrNull(chunk.nulls)},
                      {"min", OrNull(Bound(leaf, chunk.min))},
                      {"max", OrNull(Bound(leaf, chunk.max))},
                      {"page_index", chunk.has_page_index},
                      {"bloom_filter", chunk.has_bloom_filter}});
  }
  return {{"rows", group.rows},
          {"offset", group.offset},
          {"bytes", group.stored_bytes},
          {"columns", std::move(chunks)}};
}

Json InspectionJson(const Inspection& inspection) {
  const FileLayout& layout = inspection.layout;
  Json result = {{"path", inspection.file.path},
                 {"format", FormatName(layout.description.shape->format)},
                 {"bytes", inspection.file.version.size},
                 {"rows", layout.description.rows},
                 {"writer", layout.description.shape->writer},
                 {"metadata", Json::object()},
                 {"columns", Json::array()},
                 {"row_groups", Json::array()}};
  for (const auto& [key, value] : layout.metadata) result["metadata"][key] = value;
  for (const InspectedColumn& column : inspection.columns) {
    result["columns"].push_back({{"name", column.path[0]},
                                 {"type", OrNull(column.hive_type.transform(TypeText))},
                                 {"stored_type", StoredTypeText(column.stored)}});
  }
  for (const GroupLayout& group : layout.groups) {
    result["row_groups"].push_back(GroupJson(inspection, group));
  }
  return result;
}

void PrintGroup(const Inspection& inspection, const GroupLayout& group, Console& console) {
  std::vector<std::vector<std::string>> rows = {
      {"column", "codec", "encodings", "size", "values", "nulls", "min", "max", "indexes"}};
  for (size_t i = 0; i < group.chunks.size(); ++i) {
    const ChunkLayout& chunk = group.chunks[i];
    const InspectedColumn& leaf = inspection.leaves[i];
    std::vector<std::string> indexes;
    if (chunk.has_page_index) indexes.emplace_back("page");
    if (chunk.has_bloom_filter) indexes.emplace_back("bloom");
    rows.push_back({PathText(leaf.path), chunk.codec, chunk.encodings, ByteSize(chunk.stored_bytes),
                    WithCommas(chunk.values), chunk.nulls.transform(WithCommas).value_or("?"),
                    Shortened(Bound(leaf, chunk.min).value_or("-"), 32),
                    Shortened(Bound(leaf, chunk.max).value_or("-"), 32), Join(indexes, ",")});
  }
  PrintGrid(rows, console);
}

void PrintInspection(const Inspection& inspection, Console& console) {
  const FileLayout& layout = inspection.layout;
  const FileShape& shape = *layout.description.shape;
  const char* group_name = shape.format == FileFormat::kOrc ? "stripe" : "row group";
  console.Line(inspection.file.path, Tone::kStrong);
  console.Detail("format", FormatName(shape.format));
  console.Detail("size", fmt::format("{}, {} in {}", ByteSize(inspection.file.version.size),
                                     Counted(layout.description.rows, "row"),
                                     Counted(layout.groups.size(), group_name)));
  console.Detail("writer", shape.writer.empty() ? "not recorded" : shape.writer);
  for (const auto& [key, value] : layout.metadata) {
    console.Detail("metadata", key + " = " + Shortened(value, 100));
  }
  console.Line();
  console.Block(layout.native_schema);
  console.Line();
  std::vector<std::vector<std::string>> rows = {{"column", "Hive type", "stored as"}};
  for (const InspectedColumn& column : inspection.columns) {
    rows.push_back({column.path[0], column.hive_type.transform(TypeText).value_or("none is safe"),
                    StoredTypeText(column.stored)});
  }
  PrintGrid(rows, console);
  for (size_t i = 0; i < layout.groups.size(); ++i) {
    const GroupLayout& group = layout.groups[i];
    console.Line();
    console.Heading(fmt::format("{} {}", group_name, i), Tone::kStrong,
                    fmt::format("{}, {} at offset {}", Counted(group.rows, "row"),
                                ByteSize(group.stored_bytes), WithCommas(group.offset)));
    PrintGroup(inspection, group, console);
  }
}

Result<ExitStatus> Run(const Arguments& arguments, const Context& context, Console& console) {
  RC_ASSIGN(const auto sizes, InspectTable(context, arguments.One("PATH")));
  if (sizes) {
    PrintSizes(*sizes, console);
    return ExitStatus::kDone;
  }
  RC_ASSIGN(const Inspection inspection, Inspect(context, arguments.One("PATH")));
  if (console.json()) console.Json(InspectionJson(inspection));
  if (console.text()) PrintInspection(inspection, console);
  return ExitStatus::kDone;
}

}  // namespace

Command InspectCommand() {
  return {
      .name = "inspect",
      .summary = "Show a file's schema, row groups and statistics, or a table's partitions by size",
      .options = {{"PATH", Option::Kind::kOne, "", "A Parquet or ORC file, or a table"}},
      .examples = {"recolumn inspect orders/day=2024-03-09/part-0.parquet",
                   "recolumn inspect glue://sales/orders"},
      .run = Run};
}

}  // namespace recolumn::cli
