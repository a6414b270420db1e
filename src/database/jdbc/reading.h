// Describing a source for Spark to read.
#pragma once

#include "database/jdbc/session.h"
#include "database/source.h"

namespace recolumn::database::jdbc {

/// As Snapshot::Describe.
Result<Source> Describe(Session& session, const SourceRequest& request);

/// The source as the request "read" takes it: one of Spark's partitions for each split.
Json ReadingOf(const Session& session, const Source& source);

}  // namespace recolumn::database::jdbc
