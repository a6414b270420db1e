#include "run/unload.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <optional>
#include <span>

#include "base/path.h"
#include "base/text.h"
#include "cast/cast.h"
#include "database/to_arrow.h"
#include "format/convert.h"
#include "schema/name_index.h"
#include "table/folder_values.h"

namespace recolumn {
namespace {

// A batch waits in memory, however many rows were asked for.
constexpr int64_t kMostBatchBytes = int64_t{32} << 20;

int64_t BytesOf(const Column& column) {
  auto bytes = static_cast<int64_t>(column.size * sizeof(int64_t));
  for (const std::string_view value : column.values.bytes) bytes += std::ssize(value);
  for (const Column& child : column.children) bytes += BytesOf(child);
  return bytes;
}

// Drivers take microseconds, which is all that PostgreSQL has.
void EndInMicroseconds(FieldMapping& field) {
  if (field.final_type().kind == TypeKind::kTimestamp) field.casts.push_back(Type::Timestamp(6));
  for (FieldMapping& child : field.children) EndInMicroseconds(child);
}

struct KeyValue {
  Type type;
  std::optional<Scalar> value;
};

class Sender final : public RowSink {
 public:
  Sender(const Unload& unload, database::Address::Kind kind, database::Target& target, bool writes)
      : unload_(unload),
        columns_(unload.table.columns),
        kind_(kind),
        target_(target),
        writes_(writes),
        builder_(database::BatchBuilder::Make(kind, target.sent())) {}

  Result<TaskResult> Send(const FileTask& file, std::span<const PartitionPart> parts,
                          const TaskResources& resources) {
    Rewrite rewrite = *file.rewrite;
    if (!unload_.limits.empty()) EndInTargetTypes(rewrite.mapping);
    if (kind_ != database::Address::Kind::kSqlite) EndInMicroseconds(rewrite.mapping);
    schema_ = MappedType(rewrite.mapping);
    MatchColumns();
    RC_TRY(At(file.source.path, ReadKeys(parts)));
    RC_ASSIGN(const auto source, resources.storage.Open(file.source.path));
    if (source->entry().version != file.source.version)
      return FailAt(ErrorKind::kConflict, file.source.path,
                    "the file has changed since it was listed", "run again");
    return At(file.source.path,
              ConvertRows({file.source, std::make_shared<const Rewrite>(std::move(rewrite))},
                          *source, resources, is_refused_ ? nullptr : this));
  }

  void Refuse() { is_refused_ = true; }

  Status AddColumn(size_t index, const Column& column) override {
    if (!places_[index]) return {};
    bytes_ += BytesOf(column);
    return builder_->Add(*places_[index], column, schema_.children[index].type);
  }

  Status EndBatch(size_t rows) override {
    for (const size_t place : missing_)
      RC_TRY(builder_->AddNulls(place, static_cast<int64_t>(rows)));
    for (size_t i = columns_.children.size(); const auto& [type, value] : keys_) {
      const Column one{.size = 1,
                       .present = {value ? uint8_t{1} : uint8_t{0}},
                       .values = value ? BatchOf(*value) : ValueBatch()};
      for (size_t row = 0; row < rows; ++row) RC_TRY(builder_->Add(i, one, type));
      ++i;
    }
    rows_ += static_cast<int64_t>(rows);
    return rows_ >= unload_.batch_rows || bytes_ >= kMostBatchBytes ? Close() : Status();
  }

  Status Close() override {
    rows_ = bytes_ = 0;
    return builder_->Take(unload_.batch_rows, [&](const arrow::RecordBatch& batch) {
      return writes_ ? target_.Add(batch) : Status();
    });
  }

 private:
  // Of two names that differ only in letter case, one is the column.
  void MatchColumns() {
    places_.assign(schema_.children.size(), std::nullopt);
    missing_.clear();
    const NameIndex names(schema_.children);
    for (size_t place = 0; place < columns_.children.size(); ++place) {
      if (const auto index = names.Find(columns_.children[place].name)) {
        places_[*index] = place;
      } else {
        missing_.push_back(place);
      }
    }
  }

  void EndInTargetTypes(FieldMapping& mapping) const {
    for (FieldMapping& column : mapping.children) {
      const size_t place = FindChild(columns_, column.name).value_or(0);
      Type target = unload_.limits[place].column.type;
      if (target == columns_.children[place].type) continue;
      if (target.kind == TypeKind::kTimestamp) target = Type::Timestamp(6);
      column.casts.push_back(std::move(target));
    }
  }

  Status ReadKeys(std::span<const PartitionPart> parts) {
    keys_.clear();
    for (Field key : unload_.table.partition_keys) {
      const size_t place = columns_.children.size() + keys_.size();
      if (!unload_.limits.empty() && !unload_.limits[place].column.type.IsText())
        key.type = unload_.limits[place].column.type;
      const auto part = std::ranges::find_if(
          parts, [&](const PartitionPart& each) { return EqualsIgnoringCase(each.key, key.name); });
      if (part == parts.end())
        return Fail(ErrorKind::kRefused,
                    "this file lies in no partition, so it has no value for " + key.name,
                    "see `recolumn check`");
      const KeyValue& own =
          keys_.emplace_back(key.type.kind == TypeKind::kTimestamp ? Type::Timestamp(6) : key.type,
                             part->value ? KeyValueOf(key.type, *part->value) : std::nullopt);
      if (part->value && !own.value)
        return Fail(ErrorKind::kRefused,
                    fmt::format("its folder's value for {} is not of that key's type", key.name),
                    "see `recolumn check`");
    }
    return {};
  }

  const Unload& unload_;
  const Type& columns_;
  database::Address::Kind kind_;
  database::Target& target_;
  bool writes_;
  std::unique_ptr<database::BatchBuilder> builder_;
  Type schema_;                                // Of the file that is being read.
  std::vector<std::optional<size_t>> places_;  // Of its columns, among the table's.
  std::vector<size_t> missing_;                // The places that it leaves NULL.
  std::vector<KeyValue> keys_;
  int64_t rows_ = 0;
  std::atomic<int64_t> bytes_ = 0;
  bool is_refused_ = false;
};
}  // namespace

Result<Unloaded> SendRows(const Context& context, const Unload& unload,
                          database::Address::Kind kind, database::Target& target, bool writes) {
  MemoryBudget unused(0);
  const TaskResources resources{context.storage, context.pool, context.progress, unused};
  const FolderValues values(unload.location, unload.table);
  Sender sender(unload, kind, target, writes);
  Unloaded sent;
  if (writes) RC_TRY(target.Begin());
  for (const FileTask& file : unload.files) {
    for (const std::vector<PartitionPart>& parts : values.Of(ParentOf(file.source.path))) {
      RC_ASSIGN(const TaskResult result, sender.Send(file, parts, resources));
      sent.rows += result.work.rows;
      sent.rejections.Merge(result.rejections);
      if (!sent.rejections.refused.empty()) sender.Refuse();
    }
  }
  if (!sent.rejections.refused.empty()) return sent;
  RC_TRY(sender.Close());
  RC_ASSIGN(const Rejections changed, writes ? target.Finish() : Rejections());
  sent.rejections.Merge(changed);
  return sent;
}

}  // namespace recolumn
