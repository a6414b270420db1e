#include "format/convert.h"

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <utility>

#include "format/orc/rows.h"
#include "format/output.h"
#include "format/parquet/row_reader.h"
#include "format/parquet/row_writer.h"
#include "format/reshaper.h"
#include "format/text/fields.h"
#include "format/text/row_reader.h"

namespace recolumn {
namespace {

using BatchConsumer = std::function<Status(const RowBatch&, size_t column)>;

// Reads the next batch while the columns of the last are consumed side by side.
Status Pump(RowSource& source, size_t columns, WorkerPool& pool, const BatchConsumer& consume,
            const std::function<Status(const RowBatch&)>& conclude) {
  std::array<RowBatch, 2> batches;
  RC_ASSIGN(bool has_more, source.Next(batches[0]));
  for (size_t turn = 0; has_more; turn = 1 - turn) {
    const auto step = [&](size_t i) -> Status {
      if (i > 0) return consume(batches[turn], i - 1);
      RC_ASSIGN(has_more, source.Next(batches[1 - turn]));
      return {};
    };
    RC_TRY(pool.ForEach(columns + 1, step));
    RC_TRY(conclude(batches[turn]));
  }
  return {};
}

Result<std::unique_ptr<RowSource>> OpenColumnar(FileFormat format, FileReader& file,
                                                const Type& schema, WorkerPool& pool) {
  return format == FileFormat::kOrc ? orc_format::ReadRows(file, schema)
                                    : parquet_format::ReadRows(file, schema, pool);
}

Type AsStoredThroughout(Type type) {
  for (Field& child : type.children) child = {child.name, AsStoredThroughout(child.type)};
  return type.IsNested() ? type : AsStored(type);
}

class Conversion {
 public:
  Conversion(const FileTask& task, FileReader& source, const TaskResources& resources)
      : task_(task),
        rewrite_(*task.rewrite),
        source_(source),
        resources_(resources),
        pool_(resources.listener ? in_order_ : resources.pool),
        schema_(AsStoredThroughout(MappedType(rewrite_.mapping))),
        line_log_(task.source.path, resources.listener),
        fingerprints_(schema_.children.size()) {}

  Result<TaskResult> Run() {
    RC_ASSIGN(const auto rows, OpenSource());
    for (const FieldMapping& column : rewrite_.mapping.children) {
      RC_ASSIGN(Reshaper reshaper, Reshaper::Make(rewrite_, column));
      reshapers_.push_back(std::move(reshaper));
      logs_.emplace_back(task_.source.path, resources_.listener);
    }
    if (!task_.output.empty()) RC_TRY(OpenSink());
    RC_TRY(Pump(*rows, reshapers_.size(), pool_, std::bind_front(&Conversion::ConvertColumn, this),
                [&](const RowBatch& batch) { return EndBatch(batch, rows->position()); }));
    resources_.progress.Advance(task_.source.version.size - position_);

    result_.rejections = std::move(line_log_.tally());
    for (RejectionLog& log : logs_) result_.rejections.Merge(log.tally());
    result_.kind = result_.rejections.refused.empty() ? TaskResult::Kind::kChanged
                                                      : TaskResult::Kind::kRefused;
    result_.work.bytes_encoded = task_.source.version.size;
    if (!sink_ || result_.kind == TaskResult::Kind::kRefused) return std::move(result_);
    RC_TRY(sink_->Close());
    sink_.reset();
    RC_TRY(out_->Flush());
    RC_TRY(AsVerification(Verify(), source_));
    return FinishOutput(task_, resources_, *out_, std::move(result_));
  }

 private:
  Result<std::unique_ptr<RowSource>> OpenSource() {
    if (!rewrite_.text) return OpenColumnar(rewrite_.from, source_, rewrite_.stored, pool_);
    return text_format::ReadRows(source_, *rewrite_.text, rewrite_.stored,
                                 {std::bind_front(&Conversion::NoteFault, this)});
  }

  Status OpenSink() {
    RC_ASSIGN(out_, resources_.storage.Create(task_.output, task_.source.path));
    RC_ASSIGN(sink_, (rewrite_.to == FileFormat::kOrc ? orc_format::WriteRows
                                                      : parquet_format::WriteRows)(*out_, schema_));
    return {};
  }

  Status NoteFault(const LineFault& fault) {
    using enum LineFault::Kind;
    std::string_view reason;
    if (fault.kind == kBlankLine) ++result_.empty_lines.blank;
    if (fault.kind == kOnlySeparators) ++result_.empty_lines.only_separators;
    if (fault.kind == kSplitQuotes) reason = text_format::kSplitQuotesReason;
    if (fault.kind == kOtherNesting) reason = text_format::kOtherNestingReason;
    if ((fault.kind == kExtraFields || fault.kind == kExtraKey) && !rewrite_.drops_undeclared) {
      reason = "has no column in the table; declare one, or leave it behind with --drop-undeclared";
    }
    if (reason.empty()) return {};
    return line_log_.Add(fault.line, fault.ColumnText(), reason, false,
                         [&] { return std::string(fault.text); });
  }

  Status ConvertColumn(const RowBatch& batch, size_t index) {
    RC_ASSIGN(const Column* column,
              reshapers_[index].Apply(batch.columns, batch.numbers, logs_[index]));
    if (!sink_ || logs_[index].has_refused()) return {};
    fingerprints_[index].Add(*column, schema_.children[index].type);
    return sink_->AddColumn(index, *column);
  }

  Status EndBatch(const RowBatch& batch, int64_t position) {
    resources_.progress.Advance(position - std::exchange(position_, position));
    RC_TRY(resources_.progress.CheckCancelled());
    result_.work.rows += batch.rows;
    // The remaining values are still tried, so that one run finds them all.
    if (line_log_.has_refused() || std::ranges::any_of(logs_, &RejectionLog::has_refused))
      sink_.reset();
    return sink_ ? sink_->EndBatch(batch.rows) : Status();
  }

  Status Verify() {
    RC_ASSIGN(const auto written, resources_.storage.Open(task_.output));
    result_.work.bytes_encoded = result_.data_end = written->entry().version.size;
    RC_ASSIGN(const auto rows, OpenColumnar(rewrite_.to, *written, schema_, pool_));
    std::vector<ColumnFingerprint> found(fingerprints_.size());
    const auto add = [&](const RowBatch& batch, size_t index) {
      found[index].Add(batch.columns[index], schema_.children[index].type);
      return Status();
    };
    RC_TRY(Pump(*rows, found.size(), pool_, add,
                [&](const RowBatch&) { return resources_.progress.CheckCancelled(); }));
    constexpr auto kValue = &ColumnFingerprint::value;
    return Expect(std::ranges::equal(found, fingerprints_, {}, kValue, kValue),
                  "the values differ from what the source gives");
  }

  const FileTask& task_;
  const Rewrite& rewrite_;
  FileReader& source_;
  const TaskResources& resources_;
  WorkerPool in_order_{1};
  WorkerPool& pool_;
  Type schema_;
  RejectionLog line_log_;
  // One for each new column.
  std::vector<ColumnFingerprint> fingerprints_;
  std::vector<Reshaper> reshapers_;
  std::vector<RejectionLog> logs_;
  std::unique_ptr<FileWriter> out_;
  std::unique_ptr<RowSink> sink_;
  int64_t position_ = 0;
  TaskResult result_;
};

}  // namespace

Result<TaskResult> RunConversion(const FileTask& task, FileReader& source,
                                 const TaskResources& resources) {
  return Conversion(task, source, resources).Run();
}

}  // namespace recolumn
