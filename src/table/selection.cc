#include "table/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <memory>
#include <set>

#include "base/path.h"
#include "base/text.h"
#include "schema/table_parameters.h"
#include "table/folder_values.h"
#include "table/infer.h"
#include "table/selection_predicate.h"

namespace recolumn {
namespace {

constexpr int64_t kSecond = 1'000'000'000;

std::optional<int64_t> UnitLength(std::string_view unit) {
  if (unit == "s") return kSecond;
  if (unit == "m") return 60 * kSecond;
  if (unit == "h") return 3600 * kSecond;
  if (unit == "d") return 24 * 3600 * kSecond;
  if (unit == "w") return 7 * 24 * 3600 * kSecond;
  return std::nullopt;
}

/// Saturates, so that any date can be given.
int64_t Nanoseconds(Int128 value) {
  using Limits = std::numeric_limits<int64_t>;
  return static_cast<int64_t>(std::clamp<Int128>(value, Limits::min(), Limits::max()));
}

void Narrow(Survey& survey, const SurveyFilter& filter) {
  if (!filter.reads) return;
  std::erase_if(survey.files, [&](const DataFile& file) { return !filter.reads(file.entry); });
  std::erase_if(survey.unreadable, [&](const auto& file) { return !filter.reads(file.entry); });
}

void CollectPaths(const Type& parent, FieldPath& path, std::set<std::string>& paths) {
  for (const Field& child : parent.children) {
    path.push_back(child.name);
    paths.insert(PathText(path));
    CollectPaths(child.type, path, paths);
    path.pop_back();
  }
}

Status CheckSelectedColumns(const Selection& selection, const Type& columns, const Survey& survey) {
  if (selection.columns.empty()) return {};
  std::set<const Type*> schemas = {&columns};
  for (const DataFile& file : survey.files) schemas.insert(&file.shape->schema);
  for (const FieldPath& column : selection.columns) {
    const auto holds = [&](const Type* schema) { return FindField(*schema, column) != nullptr; };
    if (std::ranges::any_of(schemas, holds)) continue;
    std::set<std::string> paths;
    FieldPath path;
    for (const Type* schema : schemas) CollectPaths(*schema, path, paths);
    const std::string nearest = Nearest(PathText(column), std::vector(paths.begin(), paths.end()));
    return FailAt(ErrorKind::kUsage, "--column",
                  fmt::format("there is no column \"{}\"", PathText(column)),
                  nearest.empty() ? "" : fmt::format("did you mean \"{}\"?", nearest));
  }
  return {};
}

}  // namespace

bool Selection::Selects(const FieldPath& path) const {
  return columns.empty() || std::ranges::any_of(columns, [&](const FieldPath& column) {
           const auto [a, b] = std::ranges::mismatch(column, path, EqualsIgnoringCase);
           return a == column.end() || b == path.end();
         });
}

Result<int64_t> ParseSince(std::string_view text, int64_t now_ns) {
  text = Trim(text);
  uint32_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  const auto unit = UnitLength(LowerCase(Trim(text.substr(end - text.data()))));
  if (error == std::errc() && unit) return Nanoseconds(now_ns - Int128{count} * *unit);
  if (const auto micros = KeyValueOf(Type::Timestamp(), text)) {
    return Nanoseconds(Int128{std::get<int64_t>(*micros)} * 1000);
  }
  return Fail(ErrorKind::kUsage, fmt::format("--since cannot read \"{}\"", text),
              "give an age such as 30m, 24h or 7d, or a time such as 2024-03-09 or "
              "2024-03-09T12:00:00Z");
}

Result<SurveyFilter> FilterFor(const Selection& selection, const std::string& location,
                               const TableDefinition& table) {
  // In an object store, a table with no files has no folder.
  SurveyFilter filter{.other_locations = table.other_locations,
                      .may_be_missing = !table.other_locations.empty() ||
                                        (!table.name.empty() && SchemeOf(location) == "s3"),
                      .serdes = SerdesOf(table),
                      .columns = table.columns};
  if (!selection.NarrowsFiles()) return filter;
  const auto values = std::make_shared<const FolderValues>(location, table);
  std::shared_ptr<const KeyPredicate> predicate;
  if (!selection.where.empty()) {
    RC_ASSIGN(KeyPredicate parsed, KeyPredicate::Parse(selection.where, table.partition_keys));
    predicate = std::make_shared<const KeyPredicate>(std::move(parsed));
    filter.enters = [=](const std::string& folder) {
      return std::ranges::any_of(values->Of(folder),
                                 [&](const auto& parts) { return predicate->MayHold(parts); });
    };
  }
  filter.reads = [=, since = selection.since_ns](const FileEntry& file) {
    if (since && file.version.modified_ns < *since) return false;
    return !predicate ||
           std::ranges::any_of(values->Of(ParentOf(file.path)),
                               [&](const auto& parts) { return predicate->Holds(parts); });
  };
  return filter;
}

Result<SelectedTable> SurveySelection(const Context& context, const std::string& location,
                                      const std::optional<TableDefinition>& declared,
                                      const Selection& selection) {
  SurveyFilter filter{.guesses_text = TextHints()};
  if (declared) {
    RC_ASSIGN(filter, FilterFor(selection, location, *declared));
  }
  RC_ASSIGN(Survey survey, SurveyTable(context, location, filter));
  TableDefinition definition = declared ? *declared : InferTable(survey).definition;
  if (!declared) {
    // Months spelled 01 to 12 are inferred as text, and "month >= 9" still means their numbers.
    TableDefinition keyed{.partition_keys = definition.partition_keys};
    for (Field& key : keyed.partition_keys) {
      if (key.type.IsText()) key.type = Type();
    }
    RC_ASSIGN(filter, FilterFor(selection, location, keyed));
    Narrow(survey, filter);
  }
  RC_TRY(CheckSelectedColumns(selection, definition.columns, survey));
  return SelectedTable{std::move(definition), std::move(survey)};
}

}  // namespace recolumn
