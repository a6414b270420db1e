// Moving rows between JDBC and files, on a cluster's executors.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "database/jdbc/writing.h"
#include "run/load.h"
#include "run/unload.h"

namespace recolumn {

/// Fails if the context has no cluster.
Result<std::unique_ptr<database::jdbc::Session>> OpenJdbc(const Context& context,
                                                          const database::Address& address);

struct JdbcLoad {
  const Load& load;
  LoadPlace& place;
};

/// All the tables at once. The result has each one's splits.
Result<std::vector<std::vector<LoadedSplit>>> LoadThroughJdbc(const Context& context,
                                                              database::jdbc::Session& session,
                                                              std::span<const JdbcLoad> tables,
                                                              int64_t fetch_rows);

struct JdbcUnload {
  const Unload& unload;
  database::jdbc::Writing& writing;
};

/// Tries every value. Then, if it `commits` and none is refused, sends all the tables at once.
Result<std::vector<Unloaded>> UnloadThroughJdbc(const Context& context,
                                                database::jdbc::Session& session,
                                                std::span<const JdbcUnload> tables, bool commits);

}  // namespace recolumn
