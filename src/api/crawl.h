// From files to a table's definition.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/finding.h"
#include "schema/table_definition.h"
#include "table/context.h"
#include "table/infer_partitions.h"

namespace recolumn {

struct CrawlRequest {
  std::string location;  // Or a catalog's table, which stands for its location.
  std::string name;      // "orders" or "sales.orders". If empty, the folder gives it.
  std::optional<PathTemplate> layout;
  std::vector<FindingCode> ignored;
  TextHints hints;
};

struct CrawlReport {
  TableDefinition definition;  // All that the files hold.
  TableDefinition declarable;  // Without what DDL cannot say, for which there are findings.
  std::vector<Partition> partitions;
  std::vector<Finding> findings;  // Worst first.
  std::string managed_by;         // As in Survey.
  int64_t files = 0;
  std::optional<int64_t> rows;  // Unknown for text that has a definition.
  bool is_one_file = false;
};

/// Reads every footer, or every row of text. Fails if no file gives a column.
Result<CrawlReport> Crawl(const Context& context, const CrawlRequest& request);

/// Crawls the location of a declared table, under its name and partition keys. There may be no
/// files. The commands in findings name `request.location`.
Result<CrawlReport> CrawlDeclared(const Context& context, const CrawlRequest& request,
                                  const TableDefinition& declared);

}  // namespace recolumn
