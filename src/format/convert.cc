#include "format/convert.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>

#include "format/new_file.h"
#include "format/reshaper.h"
#include "format/row_flow.h"
#include "format/text/fields.h"
#include "format/text/row_reader.h"

namespace recolumn {
namespace {

class Conversion {
 public:
  Conversion(const FileTask& task, FileReader& source, const TaskResources& resources,
             RowSink* sink)
      : task_(task),
        rewrite_(*task.rewrite),
        source_(source),
        resources_(resources),
        pool_(resources.listener ? in_order_ : resources.pool),

        line_log_(task.source.path, resources.listener),
        sink_(sink) {}

  Result<TaskResult> Run() {
    RC_ASSIGN(const auto rows, OpenSource());
    for (const FieldMapping& column : rewrite_.mapping.children) {
      RC_ASSIGN(Reshaper reshaper, Reshaper::Make(rewrite_, column));
      reshapers_.push_back(std::move(reshaper));
      logs_.emplace_back(task_.source.path, resources_.listener);
    }

    RC_TRY(Pump(*rows, reshapers_.size(), pool_, std::bind_front(&Conversion::ConvertColumn, this),
                [&](const RowBatch& batch) { return EndBatch(batch, rows->position()); }));
    resources_.progress.Advance(task_.source.version.size - position_);

    result_.rejections = std::move(line_log_.tally());
    for (RejectionLog& log : logs_) result_.rejections.Merge(log.tally());
    result_.kind = result_.rejections.refused.empty() ? TaskResult::Kind::kChanged
                                                      : TaskResult::Kind::kRefused;
    result_.work.bytes_encoded = task_.source.version.size;
    return std::move(result_);
  }

 private:
  Result<std::unique_ptr<RowSource>> OpenSource() {
    if (!rewrite_.text) return OpenColumnar(rewrite_.from, source_, rewrite_.stored, pool_);
    return text_format::ReadRows(source_, *rewrite_.text, rewrite_.stored,
                                 {std::bind_front(&Conversion::NoteFault, this)});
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
    if (sink_ == nullptr || logs_[index].has_refused()) return {};
    return sink_->AddColumn(index, *column);
  }

  Status EndBatch(const RowBatch& batch, int64_t position) {
    resources_.progress.Advance(position - std::exchange(position_, position));
    RC_TRY(resources_.progress.CheckCancelled());
    result_.work.rows += batch.rows;
    // The remaining values are still tried, so that one run finds them all.
    if (line_log_.has_refused() || std::ranges::any_of(logs_, &RejectionLog::has_refused))
      sink_ = nullptr;
    return sink_ != nullptr ? sink_->EndBatch(batch.rows) : Status();
  }

  const FileTask& task_;
  const Rewrite& rewrite_;
  FileReader& source_;
  const TaskResources& resources_;
  WorkerPool in_order_{1};
  WorkerPool& pool_;

  RejectionLog line_log_;
  // One for each new column.

  std::vector<Reshaper> reshapers_;
  std::vector<RejectionLog> logs_;

  RowSink* sink_;
  int64_t position_ = 0;
  TaskResult result_;
};

}  // namespace

Result<TaskResult> RunConversion(const FileTask& task, FileReader& source,
                                 const TaskResources& resources) {
  if (task.output.empty()) return ConvertRows(task, source, resources, nullptr);
  RC_ASSIGN(const auto file, NewFile::Create(resources, task.output, task.source.path,
                                             task.rewrite->to, MappedType(task.rewrite->mapping)));
  RC_ASSIGN(TaskResult result, ConvertRows(task, source, resources, file.get()));
  if (result.kind == TaskResult::Kind::kRefused) return result;
  RC_TRY(file->Close());
  result.output = file->result().output;
  result.work = file->result().work;
  result.data_end = file->result().data_end;
  return result;
}

Result<TaskResult> ConvertRows(const FileTask& task, FileReader& source,
                               const TaskResources& resources, RowSink* sink) {
  return Conversion(task, source, resources, sink).Run();
}

}  // namespace recolumn
