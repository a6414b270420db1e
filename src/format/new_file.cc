#include "format/new_file.h"

#include <algorithm>
#include <ranges>

#include "format/orc/rows.h"
#include "format/output.h"
#include "format/parquet/row_writer.h"
#include "format/row_flow.h"

namespace recolumn {

Type AsStoredThroughout(Type type) {
  for (Field& child : type.children) child = {child.name, AsStoredThroughout(child.type)};
  return type.IsNested() ? type : AsStored(type);
}

Status VerifyRows(FileFormat format, FileReader& written, const Type& schema,
                  std::span<const uint64_t> fingerprints, const TaskResources& resources) {
  const auto verify = [&](Band band) -> Status {
    RC_ASSIGN(const auto rows,
              OpenColumnar(format, written, schema, band.Columns(), resources.pool));
    std::vector<ColumnFingerprint> found(band.size());
    const auto add = [&](const RowBatch& batch, size_t index) {
      found[index].Add(batch.columns[band.first + index], schema.children[band.first + index].type);
      return Status();
    };
    RC_TRY(Pump(*rows, found.size(), resources.pool, add,
                [&](const RowBatch&) { return resources.progress.CheckCancelled(); }));
    return Expect(std::ranges::equal(found, fingerprints.subspan(band.first, band.size()), {},
                                     &ColumnFingerprint::value),
                  "the values differ from what the source gives");
  };
  const LeafCost cost{kMemoryPerLeaf +
                      GrowthInReader(format, schema, written.entry().version.size)};
  for (const Band band : BandsOf(schema, cost, resources.band_memory))
    RC_TRY(AsVerification(verify(band), written));
  return {};
}

Result<std::unique_ptr<NewFile>> NewFile::Create(const TaskResources& resources,
                                                 const std::string& path, const std::string& like,
                                                 FileFormat format, Type schema,
                                                 const Parameters& metadata) {
  std::unique_ptr<NewFile> file(
      new NewFile(resources, path, format, AsStoredThroughout(std::move(schema))));
  RC_ASSIGN(file->counter_.out, resources.storage.Create(path, like));
  RC_ASSIGN(file->sink_, format == FileFormat::kOrc
                             ? orc_format::WriteRows(file->counter_, file->schema_)
                             : parquet_format::WriteRows(file->counter_, file->schema_, metadata));
  return file;
}

Status NewFile::AddColumn(size_t index, const Column& column) {
  fingerprints_[index].Add(column, schema_.children[index].type);
  return sink_->AddColumn(index, column);
}

Status NewFile::EndBatch(size_t rows) {
  result_.work.rows += static_cast<int64_t>(rows);
  return sink_->EndBatch(rows);
}

Status NewFile::Close() {
  RC_TRY(sink_->Close());
  sink_.reset();
  const auto fingerprints = fingerprints_ | std::views::transform(&ColumnFingerprint::value) |
                            std::ranges::to<std::vector>();
  const auto verify = [&](FileReader& written) {
    return VerifyRows(format_, written, schema_, fingerprints, resources_);
  };
  RC_ASSIGN(result_.output, FinishOutput(path_, resources_, counter_, verify));
  result_.work.bytes_encoded = result_.data_end = counter_.bytes;
  return {};
}

}  // namespace recolumn
