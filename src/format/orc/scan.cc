// Scan of describe.h.
#include "format/orc/column_reader.h"
#include "format/orc/describe.h"

namespace recolumn::orc_format {

Status Scan(FileReader& file, size_t leaf, const BatchVisitor& visit) {
  return WithOrcFile(file, [&](const OrcFile& opened) -> Status {
    if (leaf >= opened.leaves.size()) return Fail(ErrorKind::kInternal, "there is no such column");
    ColumnReader reader(opened, opened.leaves[leaf]->getColumnId(), std::nullopt);
    while (reader.Next()) {
      if (reader.column().values.size() > 0) RC_TRY(visit(reader.column().values));
    }
    return {};
  });
}

}  // namespace recolumn::orc_format
