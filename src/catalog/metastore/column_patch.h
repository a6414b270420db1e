// A change to a list of columns that can be made to a list which others have changed too.
#pragma once

#include <string_view>
#include <vector>

#include "base/result.h"
#include "catalog/metastore/record.h"

namespace recolumn::metastore {

struct PatchColumn {
  int id = 0;  // Ties a column of one side to the same column of the other.
  Column column;

  bool operator==(const PatchColumn&) const = default;
};

/// One side of a change: all columns by name, and of their other fields only those that the change
/// concerns. Both sides are empty if nothing changes.
using ColumnSide = std::vector<PatchColumn>;

/// The refusal for a field that is as on neither side of a change.
std::unexpected<Error> ChangedMeanwhile(std::string_view what);

/// Turns two whole lists into the two sides of a change.
void KeepDifferences(ColumnSide& before, ColumnSide& after);

/// Does nothing if `columns` has the change already. Refuses if it fits neither side.
Status PatchColumns(const ColumnSide& before, const ColumnSide& after,
                    std::vector<Column>& columns);

/// The names, on either side, whose values are not the same on the other.
Names ChangedColumns(const ColumnSide& before, const ColumnSide& after);

}  // namespace recolumn::metastore
