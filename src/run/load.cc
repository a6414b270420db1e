#include "run/load.h"

#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <utility>

#include "base/path.h"
#include "cast/cast.h"
#include "database/from_arrow.h"
#include "format/new_file.h"
#include "format/reshaper.h"
#include "plan/planner.h"
#include "schema/partition_path.h"

namespace recolumn {
namespace {

bool IsSameValue(const ValueBatch& values, size_t a, size_t b) {
  if (values.lane == Lane::kBytes) return values.bytes[a] == values.bytes[b];
  return values.lane == Lane::kInt128 ? values.wide_ints[a] == values.wide_ints[b]
                                      : values.ints[a] == values.ints[b];
}

class SplitLoader {
 public:
  SplitLoader(const Load& load, LoadPlace& place, const TaskResources& resources)
      : load_(load), place_(place), resources_(resources) {}

  Result<LoadedSplit> Run(database::Cursor& cursor) {
    RC_TRY(Plan(cursor.schema()));
    for (int64_t skipped = load_.source.first_row.empty() ? 0 : 1;; skipped = 0) {
      RC_TRY(resources_.progress.CheckCancelled());
      RC_ASSIGN(const auto batch, cursor.Next());
      if (!batch) break;
      if (batch->num_rows() > skipped) RC_TRY(Add(*batch->Slice(skipped)));
    }
    // A table with no rows still shows its columns.
    if (load_.source.rows == 0 && keys() == 0 && place_.run != nullptr) RC_TRY(Enter({}));
    if (!IsRefused()) RC_TRY(CloseFile());
    for (RejectionLog& log : logs_) loaded_.rejections.Merge(log.tally());
    return std::move(loaded_);
  }

 private:
  using Values = std::vector<std::optional<std::string>>;

  [[nodiscard]] size_t keys() const { return load_.table.partition_keys.size(); }
  [[nodiscard]] size_t data_columns() const { return reshapers_.size() - keys(); }
  [[nodiscard]] bool IsRefused() const {
    return std::ranges::any_of(logs_, &RejectionLog::has_refused);
  }

  Status Plan(const arrow::Schema& schema) {
    FileShape shape{.format = FileFormat::kOther, .schema = load_.source_columns};
    for (size_t i = 0; i < shape.schema.children.size(); ++i) {
      RC_ASSIGN(shape.schema.children[i].type,
                database::TypeOfArrow(*schema.field(static_cast<int>(i))->type()));
    }
    Planner planner(load_.recipe, {});
    RC_ASSIGN(const ShapePlan* plan,
              planner.PlanFile({.shape = std::make_shared<const FileShape>(std::move(shape))}));
    rewrite_ = plan->rewrite;
    RC_ASSIGN(reshapers_, Reshaper::Make(*rewrite_, rewrite_->mapping.children));
    while (logs_.size() < reshapers_.size())
      logs_.emplace_back(load_.table.name, resources_.listener);
    columns_.resize(rewrite_->stored.children.size());
    return {};
  }

  Result<const Column*> Convert(const arrow::RecordBatch& batch, size_t index, size_t first,
                                size_t end) {
    if (const int source = rewrite_->mapping.children[index].source;
        source != FieldMapping::kAdded) {
      const Field& stored = rewrite_->stored.children[source];
      RC_TRY(At(
          "column " + stored.name,
          database::FromArrow(*batch.column(source), stored.type,
                              std::span(entries_).subspan(first, end - first), columns_[source])));
    }
    return reshapers_[index].Apply(columns_, std::span(numbers_).subspan(first, end - first),
                                   logs_[index]);
  }

  Status Add(const arrow::RecordBatch& batch) {
    const auto rows = static_cast<size_t>(batch.num_rows());
    entries_.assign_range(std::views::iota(int64_t{0}, batch.num_rows()));
    numbers_.assign_range(std::views::iota(loaded_.rows + 1, loaded_.rows + 1 + batch.num_rows()));
    loaded_.rows += batch.num_rows();
    resources_.progress.Advance(batch.num_rows());
    std::vector<const Column*> key_columns(keys());
    for (size_t key = 0; key < keys(); ++key) {
      RC_ASSIGN(key_columns[key], Convert(batch, data_columns() + key, 0, rows));
    }
    std::vector<size_t> values(keys());
    const auto goes_on = [&](size_t row) {
      return std::ranges::all_of(std::views::zip(key_columns, values), [&](const auto& pair) {
        const auto& [column, value] = pair;
        return column->IsPresent(row) == column->IsPresent(row - 1) &&
               (!column->IsPresent(row) || IsSameValue(column->values, value, value - 1));
      });
    };
    for (size_t first = 0, end = 0; first < rows; first = end) {
      RC_ASSIGN(Values partition, ValuesAt(key_columns, values, first));
      do {
        for (size_t key = 0; key < keys(); ++key)
          values[key] += key_columns[key]->IsPresent(end) ? 1 : 0;
        end = keys() == 0 ? rows : end + 1;
      } while (end < rows && goes_on(end));
      RC_TRY(Write(batch, std::move(partition), first, end));
    }
    return {};
  }

  Result<Values> ValuesAt(std::span<const Column* const> columns, std::span<const size_t> values,
                          size_t row) const {
    Values texts(keys());
    for (size_t key = 0; key < keys(); ++key) {
      if (!columns[key]->IsPresent(row)) continue;
      const ValueBatch& batch = columns[key]->values;
      const FieldMapping& mapping = rewrite_->mapping.children[data_columns() + key];
      const std::string text = batch.lane == Lane::kBytes
                                   ? std::string(batch.bytes[values[key]])
                                   : ValueText(mapping.final_type(), batch, values[key]);
      constexpr size_t kLongestFolderName = 255;
      if (text.empty() || text == kDefaultPartition ||
          PartitionFolderName({mapping.name, text}).size() > kLongestFolderName) {
        return FailAt(
            ErrorKind::kRefused, "column " + mapping.name,
            "it holds a value that no partition can have: an empty one, Hive's name for NULL, or a "
            "very long one",
            fmt::format("pass --null-if {}= to make empty ones NULL, or choose another key",
                        mapping.name));
      }
      texts[key] = text;
    }
    return texts;
  }

  Status Write(const arrow::RecordBatch& batch, Values partition, size_t first, size_t end) {
    const bool writes = place_.run != nullptr && !IsRefused();
    if (writes) RC_TRY(Enter(std::move(partition)));
    RC_TRY(resources_.pool.ForEach(data_columns(), [&](size_t i) -> Status {
      RC_ASSIGN(const Column* column, Convert(batch, i, first, end));
      return writes && !logs_[i].has_refused() ? file_->AddColumn(i, *column) : Status();
    }));
    return writes && !IsRefused() ? file_->EndBatch(end - first) : Status();
  }

  Result<Partition> PartitionOf(Values values) const {
    const TableDefinition& table = load_.table;
    if (const auto known = std::ranges::find(table.partitions, values, &Partition::values);
        known != table.partitions.end()) {
      if (!known->format && !known->columns) return *known;
      return FailAt(ErrorKind::kRefused, known->location,
                    "this partition has another format, or other columns, than its table",
                    "see `recolumn check`");
    }
    std::string folder = table.location;
    for (size_t key = 0; key < keys(); ++key)
      folder = JoinPath(folder, PartitionFolderName({table.partition_keys[key].name, values[key]}));
    return Partition{std::move(values), std::move(folder)};
  }

  Status Enter(Values values) {
    if (file_ && open_.partition.values == values && file_->bytes() < load_.target_size * 7 / 8)
      return {};
    RC_TRY(CloseFile());
    open_.number = ++place_.last_number;
    RC_ASSIGN(open_.partition, PartitionOf(std::move(values)));
    Type schema = MappedType(rewrite_->mapping);
    schema.children.resize(data_columns());
    RC_ASSIGN(file_, NewFile::Create(resources_, place_.run->Staged(open_.number) + place_.attempt,
                                     "", load_.table.format, std::move(schema), load_.metadata));
    return {};
  }

  Status CloseFile() {
    if (!file_) return {};
    RC_TRY(file_->Close());
    open_.result = std::exchange(file_, nullptr)->result();
    loaded_.files.push_back(open_);
    return {};
  }

  const Load& load_;
  LoadPlace& place_;
  const TaskResources& resources_;
  std::shared_ptr<const Rewrite> rewrite_;
  std::vector<Reshaper> reshapers_;  // For the table's columns, and then its keys.
  std::vector<RejectionLog> logs_;
  std::vector<Column> columns_;  // The source's.
  std::vector<int64_t> entries_;
  std::vector<int64_t> numbers_;
  std::unique_ptr<NewFile> file_;
  LoadedFile open_;
  LoadedSplit loaded_;
};
}  // namespace

Result<LoadedSplit> LoadSplit(const Load& load, database::Cursor& cursor, LoadPlace& place,
                              const TaskResources& resources) {
  return SplitLoader(load, place, resources).Run(cursor);
}

}  // namespace recolumn
