// Loading tables of a database into files.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "api/ingest_table.h"
#include "database/jdbc/session.h"

namespace recolumn {

struct IngestReport {
  RunReport all;
  std::vector<RunReport> tables;
  std::vector<std::vector<int64_t>> split_rows;  // By table.
};

/// Holds the database's snapshot from planning until it is destroyed.
class PlannedIngest {
 public:
  static Result<PlannedIngest> Make(const Context& context, IngestRequest request);

  [[nodiscard]] const std::vector<std::unique_ptr<IngestTable>>& tables() const { return tables_; }

  [[nodiscard]] bool has_snapshot() const { return jdbc_ == nullptr; }

  /// Call one of them once. No table is published unless all have been read and reconciled.
  Result<IngestReport> Try(const Context& context) { return Run(context, /*writes=*/false); }
  Result<IngestReport> Apply(const Context& context) { return Run(context, /*writes=*/true); }

 private:
  Result<IngestReport> Run(const Context& context, bool writes);
  Result<IngestReport> Stage(const Context& context, bool writes);
  Status Read(const Context& context, std::vector<std::vector<LoadedSplit>>& loaded);

  IngestRequest request_;
  std::unique_ptr<database::Snapshot> snapshot_;  // Or else:
  std::unique_ptr<database::jdbc::Session> jdbc_;
  std::vector<std::unique_ptr<IngestTable>> tables_;
};

}  // namespace recolumn
