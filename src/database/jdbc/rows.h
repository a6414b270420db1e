// Rows on their way between an executor's JVM and its recolumn. Decimals, dates and times pass as
// text, so that Spark can neither round them nor move them by its zone or its calendar.
#pragma once

#include <memory>
#include <vector>

#include "cluster/channel.h"
#include "database/source.h"
#include "database/target.h"

namespace recolumn::database::jdbc {

/// What Spark asks the driver for, for a column of this type.
Type FetchedType(const Type& type);

/// Each message is one of Arrow's batches, and an empty one is the end.
std::unique_ptr<Cursor> RowsFrom(const cluster::Channel& channel, const Source& source);

/// What a target's column cannot keep, beyond what its Hive type says.
struct Limits {
  Field column;
  int digits = 6;  // After a timestamp's seconds.
  bool has_nan = true;
  bool has_empty_text = true;
};

/// Each message is lines of JSON, whose values are strings under the names c1, c2 and so on. With
/// no channel, the rows are only held against the limits.
std::unique_ptr<Target> RowsTo(const cluster::Channel* channel, std::vector<Limits> limits);

}  // namespace recolumn::database::jdbc
