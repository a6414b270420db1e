#include "run/evidence.h"

#include <functional>

#include "format/describe.h"
#include "format/text/row_reader.h"

namespace recolumn {

namespace {

const Column& LeafOf(const std::vector<Column>& columns, const Type& parent, size_t leaf) {
  size_t index = 0;
  for (; leaf >= CountLeaves(parent.children[index].type); ++index)
    leaf -= CountLeaves(parent.children[index].type);
  const Type& type = parent.children[index].type;
  return type.IsNested() ? LeafOf(columns[index].children, type, leaf) : columns[index];
}

Status ScanText(Storage& storage, const DataFile& file, size_t leaf, const BatchVisitor& visit) {
  RC_ASSIGN(const auto reader, storage.Open(file.entry.path));
  const Type& schema = file.shape->schema;
  RC_ASSIGN(const auto rows, text_format::ReadRows(*reader, *file.shape->text, schema,
                                                   {[](const LineFault&) { return Status(); }}));
  for (RowBatch batch;;) {
    RC_ASSIGN(const bool has_more, rows->Next(batch));
    if (!has_more) return {};
    RC_TRY(visit(LeafOf(batch.columns, schema, leaf).values));
  }
}

}  // namespace

Evidence EvidenceFrom(Storage& storage, const DataFile& file) {
  if (file.shape->text) return {.scan = std::bind_front(ScanText, std::ref(storage), file)};
  const auto summary = [&storage, path = file.entry.path](size_t leaf) -> Result<LeafSummary> {
    RC_ASSIGN(const auto reader, storage.Open(path));
    RC_ASSIGN(const auto summaries, SummarizeLeaves(*reader));
    return leaf < summaries.size() ? summaries[leaf] : LeafSummary();
  };
  const auto scan = [&storage, path = file.entry.path](size_t leaf,
                                                       const BatchVisitor& visit) -> Status {
    RC_ASSIGN(const auto reader, storage.Open(path));
    return ScanLeaf(*reader, leaf, visit);
  };
  return {summary, scan};
}

}  // namespace recolumn
