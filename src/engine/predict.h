// What each engine does when it reads a file under a table definition.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "model/file_description.h"
#include "model/outcome.h"
#include "schema/table_definition.h"

namespace recolumn {

/// What may be learnt about one file beyond its shape. Each is asked only when it could change an
/// outcome. Without them, a prediction holds for every file of the shape.
struct Evidence {
  std::function<Result<LeafSummary>(size_t leaf)> summary;
  std::function<Status(size_t leaf, const std::function<Status(const ValueBatch&)>&)> scan;
};

struct Verdict {
  enum class Cause {
    kType,        // The pair of types, or the stored form.
    kPosition,    // The engine takes another column, by its index.
    kNameClash,   // The file has two names that differ only in letter case.
    kLetterCase,  // The file's name differs from the declared one in letter case.
    kCalendar,    // Dates or instants of the distant past.
  };

  Outcome outcome = Outcome::kOk;
  bool certain = true;  // If not, `outcome` is the worst that the evidence leaves possible.
  std::string reason;   // A short clause, the same for every file with this cause.
  Cause cause = Cause::kType;
};

struct ColumnPrediction {
  FieldPath path;         // As declared: a leaf, or the highest field that the file does not match.
  FieldPath stored_path;  // The field that holds its values, or empty if the file lacks it.
  std::map<Engine, Verdict> verdicts;  // For every engine that was asked about.
};

/// The declared fields that some engine might not read correctly, in their order. NULL for a field
/// that the file lacks is correct.
Result<std::vector<ColumnPrediction>> PredictRead(std::span<const Engine> engines,
                                                  const TableDefinition& table,
                                                  const FileShape& file,
                                                  const Evidence& evidence = {});

/// Whether the engine takes the file's top-level columns by their index, not by their name.
bool ReadsByPosition(Engine engine, const TableDefinition& table, const FileShape& file);

/// What comes of a data file in a subfolder of the table's or a partition's own folder.
Verdict PredictSubfolder(Engine engine, const TableDefinition& table);

}  // namespace recolumn
