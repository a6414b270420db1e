// The part of a table that --where, --since and --column pick.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "schema/table_definition.h"
#include "table/survey.h"

namespace recolumn {

/// The default picks everything.
struct Selection {
  std::string where;                // A predicate on partition keys, in SQL.
  std::optional<int64_t> since_ns;  // The earliest modification time.
  std::vector<FieldPath> columns;

  /// Whether some files may be left out.
  bool NarrowsFiles() const { return !where.empty() || since_ns.has_value(); }

  /// Whether the field is one of `columns`, or lies above or below one, in any letter case.
  bool Selects(const FieldPath& path) const;

  bool operator==(const Selection&) const = default;
};

/// "30m", "24h" or "7d" before `now_ns`, or a date or time, in UTC unless it has an offset.
Result<int64_t> ParseSince(std::string_view text, int64_t now_ns);

/// Prunes the folders below `location`, and the files in them. A predicate that does not parse, or
/// names an unknown key, is kUsage.
Result<SurveyFilter> FilterFor(const Selection& selection, const std::string& location,
                               const TableDefinition& table);

struct SelectedTable {
  TableDefinition definition;
  Survey survey;  // Of the selected files.
};

/// Surveys what the selection picks. With no `declared` definition every footer is read even so,
/// since the schema that the selected files are held against comes from all of them.
///
/// A selected column that is in neither the definition nor a file is kUsage.
Result<SelectedTable> SurveySelection(const Context& context, const std::string& location,
                                      const std::optional<TableDefinition>& declared,
                                      const Selection& selection);

}  // namespace recolumn
