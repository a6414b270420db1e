// Listing a table and reading its footers.
#pragma once

#include <functional>
#include <string>

#include "model/survey.h"
#include "table/context.h"

namespace recolumn {

/// Narrows or widens a survey. Every member may be empty.
struct SurveyFilter {
  std::function<bool(const std::string& folder)> enters;  // Asked before a folder is listed.
  std::function<bool(const FileEntry& file)> reads;       // Asked before a footer is read.
  /// Folders outside the location that belong to the table. See TableDefinition::other_locations.
  std::vector<std::string> other_locations;
  bool may_be_missing = false;  // A missing location is an empty table.
  // A text file does not say what it holds, so it is described by its table.
  TableSerdes serdes;
  Type columns;
  /// With no definition: if no file is Parquet or ORC, all are read as text, to find their types.
  std::optional<TextHints> guesses_text;
};

/// `location` is a resolved path. A file that cannot be understood is listed as unreadable; only a
/// failure of storage fails the survey.
Result<Survey> SurveyTable(const Context& context, const std::string& location,
                           const SurveyFilter& filter = {});

}  // namespace recolumn
