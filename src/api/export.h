// Writing tables into a database.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "cast/column_options.h"
#include "database/jdbc/writing.h"
#include "run/report.h"
#include "run/unload.h"

namespace recolumn {

struct ExportRequest {
  std::vector<std::string> tables;
  std::vector<std::string> names;  // In the database: none, or one for each table.
  std::string uri;
  std::string driver;
  database::ExportMode mode = database::ExportMode::kCreate;
  int64_t batch_rows = 0;  // 0 leaves it to recolumn.
  std::vector<CastSetting> settings;
};

struct ExportedTable {
  database::TableName name;
  bool exists = false;
  std::vector<database::TargetColumn> columns;
  std::vector<FieldPath> nameable;  // In the options for conversions.
  Unload unload;
  std::optional<database::jdbc::Writing> writing;
  int64_t rows = 0;  // Once it has been sent.
};

class PlannedExport {
 public:
  static Result<PlannedExport> Make(const Context& context, const ExportRequest& request);

  [[nodiscard]] const std::string& database() const { return address_.shown; }
  [[nodiscard]] const std::vector<ExportedTable>& tables() const { return tables_; }

  /// Without `commits`, every value is tried and the transactions are rolled back. None is
  /// committed unless all tables have been sent.
  Result<RunReport> Run(const Context& context, bool commits);

 private:
  Result<bool> LookAtTarget(database::Connection* connection, ExportedTable& table);
  Result<std::vector<Unloaded>> SendByDriver(const Context& context, bool commits);

  std::unique_ptr<database::jdbc::Session> jdbc_;
  database::Address address_;
  database::ExportMode mode_ = database::ExportMode::kCreate;
  std::vector<ExportedTable> tables_;
};

}  // namespace recolumn
