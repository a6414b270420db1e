// `check`: the table against its files, and what each engine does.
#pragma once

#include <string>
#include <vector>

#include "api/open_table.h"
#include "model/finding.h"
#include "table/context.h"
#include "table/selection.h"

namespace recolumn {

struct CheckRequest {
  std::string table;
  std::vector<Engine> engines;
  bool scan = false;
  Selection selection;
  std::string schema_file;    // A proposed definition to check instead of the table's own.
  std::string baseline_file;  // An earlier report.
  std::vector<FindingCode> ignored;
};

struct CheckReport {
  std::string location;
  int64_t files = 0;                // Unreadable ones too.
  std::optional<int64_t> rows = 0;  // Unknown for text.
  int64_t ignored = 0;              // Findings that were left out.
  std::vector<Finding> findings;
};

Result<CheckReport> Check(const Context& context, const CheckRequest& request);
Result<CheckReport> Check(const Context& context, const CheckRequest& request,
                          const OpenedTable& table);

}  // namespace recolumn
