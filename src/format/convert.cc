#include "format/convert.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <set>
#include <span>
#include <utility>

#include "format/banded_file.h"
#include "format/new_file.h"
#include "format/orc/rows.h"
#include "format/reshaper.h"
#include "format/row_flow.h"
#include "format/text/fields.h"
#include "format/text/row_reader.h"

namespace recolumn {
namespace {

// One pass over the source, for one band of the new columns.
class Conversion {
 public:
  /// Is called after each batch, with how far the source has been read.
  using BatchListener = std::function<Status(int64_t position, int64_t rows)>;

  Conversion(const FileTask& task, FileReader& source, const TaskResources& resources, Band band,
             RowSink* sink, BatchListener after_batch = {})
      : task_(task),
        rewrite_(*task.rewrite),
        source_(source),
        resources_(resources),
        pool_(resources.listener ? in_order_ : resources.pool),
        band_(band),
        line_log_(task.source.path, resources.listener),
        sink_(sink),
        after_batch_(std::move(after_batch)) {}

  Result<TaskResult> Run() {
    const auto columns = std::span(rewrite_.mapping.children).subspan(band_.first, band_.size());
    RC_ASSIGN(const auto rows, OpenSource(columns));
    RC_ASSIGN(reshapers_, Reshaper::Make(rewrite_, columns));
    while (logs_.size() < columns.size())
      logs_.emplace_back(task_.source.path, resources_.listener);

    RC_TRY(Pump(*rows, reshapers_.size(), pool_, std::bind_front(&Conversion::ConvertColumn, this),
                [&](const RowBatch& batch) { return EndBatch(batch, rows->position()); }));
    AdvanceTo(task_.source.version.size);

    result_.rejections = std::move(line_log_.tally());
    for (RejectionLog& log : logs_) result_.rejections.Merge(log.tally());
    result_.kind = result_.rejections.refused.empty() ? TaskResult::Kind::kChanged
                                                      : TaskResult::Kind::kRefused;
    result_.work.bytes_encoded = task_.source.version.size;
    return std::move(result_);
  }

 private:
  Result<std::unique_ptr<RowSource>> OpenSource(std::span<const FieldMapping> columns) {
    if (rewrite_.text) {
      const auto note = [this](const LineFault& fault) {
        return band_.first == 0 ? NoteFault(fault) : Status();
      };
      return text_format::ReadRows(source_, *rewrite_.text, rewrite_.stored, {note});
    }
    std::set<size_t> wanted;
    for (const FieldMapping& column : columns) {
      if (column.source != FieldMapping::kAdded) wanted.insert(column.source);
    }
    return OpenColumnar(rewrite_.from, source_, rewrite_.stored, {wanted.begin(), wanted.end()},
                        pool_);
  }

  // By this band's share.
  void AdvanceTo(int64_t position) {
    const int64_t share =
        position * band_.size() / std::max<size_t>(1, rewrite_.mapping.children.size());
    resources_.progress.Advance(share - std::exchange(advanced_, share));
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
    AdvanceTo(position);
    RC_TRY(resources_.progress.CheckCancelled());
    result_.work.rows += batch.rows;
    // The remaining values are still tried, so that one run finds them all.
    if (line_log_.has_refused() || std::ranges::any_of(logs_, &RejectionLog::has_refused))
      sink_ = nullptr;
    if (sink_ == nullptr) return {};
    RC_TRY(sink_->EndBatch(batch.rows));
    return after_batch_ ? after_batch_(position, result_.work.rows) : Status();
  }

  const FileTask& task_;
  const Rewrite& rewrite_;
  FileReader& source_;
  const TaskResources& resources_;
  WorkerPool in_order_{1};
  WorkerPool& pool_;
  Band band_;
  RejectionLog line_log_;
  // One of each for every column of the band.
  std::vector<Reshaper> reshapers_;
  std::vector<RejectionLog> logs_;
  RowSink* sink_;
  BatchListener after_batch_;
  int64_t advanced_ = 0;
  TaskResult result_;
};

LeafCost CostOf(const FileTask& task, const Type& schema) {
  const int64_t bytes = task.source.version.size;
  return {kMemoryPerLeaf + GrowthInReader(task.rewrite->from, schema, bytes) +
          GrowthInWriter(task.rewrite->to, schema, bytes)};
}

// Groups end by the source's bytes and rows, which are the same for every band.
struct GroupSize {
  int64_t bytes = 0;
  int64_t rows = 0;
};

GroupSize GroupSizeFor(const Rewrite& rewrite, std::span<const Band> bands) {
  constexpr int64_t kBytesPerBand = int64_t{32} << 20;
  constexpr int64_t kMostBytes = int64_t{128} << 20;
  const Type schema = MappedType(rewrite.mapping);
  int64_t leaves = 1;
  int64_t texts = 1;
  for (const Band band : bands) {
    const Type own = band.Within(schema);
    leaves = std::max<int64_t>(leaves, CountLeaves(own));
    texts = std::max(texts, LeafCost{.each = 0, .more_for_text = 1}.Of(own));
  }
  return {std::min<int64_t>(kMostBytes, kBytesPerBand * CountLeaves(schema) / leaves),
          rewrite.to == FileFormat::kOrc ? orc_format::kMostTextValues / texts : INT64_MAX};
}

Result<TaskResult> ConvertInBands(const FileTask& task, FileReader& source,
                                  const TaskResources& resources, std::span<const Band> bands) {
  const GroupSize most = GroupSizeFor(*task.rewrite, bands);
  std::unique_ptr<BandedFile> file;
  if (!task.output.empty()) {
    RC_ASSIGN(file, BandedFile::Create(task.rewrite->to, MappedType(task.rewrite->mapping)));
  }
  TaskResult result;
  for (const Band band : bands) {
    if (file) RC_TRY(file->StartBand(band));
    auto end_groups = [&, start = GroupSize()](int64_t position, int64_t rows) mutable -> Status {
      if (position - start.bytes < most.bytes && rows - start.rows < most.rows) return {};
      start = {position, rows};
      return file->StartGroup();
    };
    RC_ASSIGN(TaskResult pass,
              Conversion(task, source, resources, band, file.get(), end_groups).Run());
    if (pass.kind == TaskResult::Kind::kRefused) file.reset();
    if (file) RC_TRY(file->Close());
    if (band.first == 0) {
      result = std::move(pass);
    } else {
      result.rejections.Merge(pass.rejections);
      if (pass.kind == TaskResult::Kind::kRefused) result.kind = pass.kind;
    }
  }
  if (!file) return result;
  RC_ASSIGN(result.output, file->WriteTo(task.output, task.source.path, resources));
  result.work.bytes_encoded = result.data_end = result.output.size;
  return result;
}

}  // namespace

Result<TaskResult> RunConversion(const FileTask& task, FileReader& source,
                                 const TaskResources& resources) {
  const Type schema = MappedType(task.rewrite->mapping);
  const std::vector<Band> bands = BandsOf(schema, CostOf(task, schema), resources.band_memory);
  // Text that is only tried costs nothing for each column.
  if (bands.size() > 1 && !(task.rewrite->text && task.output.empty()))
    return ConvertInBands(task, source, resources, bands);
  if (task.output.empty()) return ConvertRows(task, source, resources, nullptr);
  RC_ASSIGN(const auto file,
            NewFile::Create(resources, task.output, task.source.path, task.rewrite->to, schema));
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
  return Conversion(task, source, resources, {0, task.rewrite->mapping.children.size()}, sink)
      .Run();
}

int64_t MemoryOfConversion(const FileTask& task) {
  // A row group or a stripe waits until it is whole, in buffers that double or are copied.
  constexpr int64_t kGroupMemory = int64_t{160} << 20;
  const Type schema = MappedType(task.rewrite->mapping);
  return kGroupMemory + CostOf(task, schema).Of(schema);
}

}  // namespace recolumn
