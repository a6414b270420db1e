// ReadRows of rows.h.
#include <algorithm>
#include <list>
#include <memory>
#include <numeric>
#include <ranges>

#include "format/orc/batches.h"
#include "format/orc/orc_file.h"
#include "format/orc/rows.h"
#include "format/orc/types.h"
#include "format/output.h"

namespace recolumn::orc_format {
namespace {

constexpr uint64_t kMostBatchRows = 8192;
constexpr uint64_t kStoredBatchBytes = 1 << 20;

class RowReader final : public RowSource {
 public:
  RowReader(FileReader& source, OrcFile file, std::vector<size_t> wanted)
      : source_(source),
        file_(std::move(file)),
        wanted_(std::move(wanted)),
        total_rows_(std::max<uint64_t>(file_.reader->getNumberOfRows(), 1)),
        rows_(file_.reader->createRowReader(
            orc::RowReaderOptions()
                .include(std::list<uint64_t>(wanted_.begin(), wanted_.end()))
                .forcedScaleOnHive11Decimal(kHive11Scale))) {
    const uint64_t row_bytes = source.entry().version.size / total_rows_ + 1;
    batch_ = rows_->createRowBatch(
        std::clamp<uint64_t>(kStoredBatchBytes / row_bytes, 1, kMostBatchRows));
  }

  Result<bool> Next(RowBatch& batch) override {
    return Guarded(source_, [&]() -> Result<bool> {
      if (!rows_->next(*batch_)) return false;
      // The columns go back and forth, so that they keep their memory.
      batch.columns.resize(file_.schema.children.size());
      Column root;
      for (const size_t i : wanted_) root.children.push_back(std::move(batch.columns[i]));
      ReadBatch(rows_->getSelectedType(), *batch_, root);
      if (root.CountPresent() < root.size)
        return Fail(ErrorKind::kRefused, "a whole row is NULL, which no table can hold");
      root.OwnBytes();
      batch.rows = root.size;
      for (const auto& [i, column] : std::views::zip(wanted_, root.children))
        batch.columns[i] = std::move(column);
      batch.numbers.resize(batch.rows);
      std::iota(batch.numbers.begin(), batch.numbers.end(), row_ + 1);
      row_ += batch.rows;
      return true;
    });
  }

  int64_t position() const override {
    return static_cast<int64_t>(static_cast<double>(row_) / total_rows_ *
                                source_.entry().version.size);
  }

 private:
  FileReader& source_;
  OrcFile file_;
  std::vector<size_t> wanted_;
  uint64_t total_rows_;
  std::unique_ptr<orc::RowReader> rows_;
  std::unique_ptr<orc::ColumnVectorBatch> batch_;
  int64_t row_ = 0;
};

}  // namespace

Result<std::unique_ptr<RowSource>> ReadRows(FileReader& file, const Type& schema,
                                            const std::vector<size_t>& wanted) {
  return Guarded(file, [&]() -> Result<std::unique_ptr<RowSource>> {
    RC_ASSIGN(OrcFile opened, OpenOrcFile(file));
    if (opened.transactional || opened.schema != schema) return ChangedSincePlanned();
    return std::make_unique<RowReader>(file, std::move(opened), wanted);
  });
}

}  // namespace recolumn::orc_format
