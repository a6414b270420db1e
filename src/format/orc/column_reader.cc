#include "format/orc/column_reader.h"

#include "format/orc/batches.h"
#include "format/orc/types.h"

namespace recolumn::orc_format {
namespace {

// A batch stays in the processor's cache, and ten make a row group of the usual size.
constexpr uint64_t kBatchRows = 1000;

// The child that is the column or holds it.
std::optional<uint64_t> ChildToward(const orc::Type& parent, uint64_t column) {
  for (uint64_t i = parent.getSubtypeCount(); i-- > 0;) {
    const orc::Type* child = parent.getSubtype(i);
    if (child != nullptr && child->getColumnId() <= column) return i;
  }
  return std::nullopt;
}

}  // namespace

const orc::Type* FindColumn(const orc::Type& root, uint64_t column) {
  if (root.getColumnId() == column) return &root;
  const auto child = ChildToward(root, column);
  return child ? FindColumn(*root.getSubtype(*child), column) : nullptr;
}

ColumnReader::ColumnReader(const OrcFile& file, uint64_t column,
                           std::optional<int64_t> stripe_offset, bool shallow)
    : id_(column) {
  const orc::Type* selected = FindColumn(file.reader->getType(), column);
  while (shallow && selected->getSubtypeCount() > 0) selected = selected->getSubtype(0);
  // The library's default zone, GMT, yields the writer's wall clock.
  orc::RowReaderOptions options;
  options.forcedScaleOnHive11Decimal(kHive11Scale);
  if (shallow && column == 0) {
    options.include(std::list<uint64_t>());
  } else {
    options.includeTypes({selected->getColumnId()});
  }
  if (stripe_offset) options.range(*stripe_offset, 1);
  rows_ = file.reader->createRowReader(options);
  batch_ = rows_->createRowBatch(kBatchRows);
}

bool ColumnReader::Next() {
  if (!rows_->next(*batch_)) return false;
  const orc::Type* type = &rows_->getSelectedType();
  ReadBatch(*type, *batch_, root_);
  column_ = &root_;
  counts_.clear();
  while (type->getColumnId() != id_) {
    const uint64_t child = *ChildToward(*type, id_);
    counts_ = CountsBelow(counts_, *column_, *NestedKindOf(*type), child);
    keyed_map_ = type->getKind() == orc::MAP && child == 0 ? column_ : nullptr;
    column_ = &column_->children[child];
    type = type->getSubtype(child);
  }
  return true;
}

}  // namespace recolumn::orc_format
