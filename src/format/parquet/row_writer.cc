#include "format/parquet/row_writer.h"

#include <arrow/util/key_value_metadata.h>
#include <fmt/format.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

#include <array>
#include <functional>
#include <mutex>
#include <utility>

#include "format/arrow_streams.h"
#include "format/parquet/leaf_type.h"
#include "format/parquet/library.h"

namespace recolumn::parquet_format {
namespace {

using parquet::LogicalType;
using parquet::Repetition;
using parquet::schema::GroupNode;
using parquet::schema::NodePtr;

// A row group waits in memory until it is whole.
constexpr int64_t kGroupBytes = int64_t{64} << 20;

std::shared_ptr<const LogicalType> AnnotationOf(const Type& leaf) {
  using Unit = LogicalType::TimeUnit;
  if (leaf.IsText()) return LogicalType::String();
  if (leaf.kind == TypeKind::kInteger && leaf.bits < 32) return LogicalType::Int(leaf.bits, true);
  if (leaf.kind == TypeKind::kDecimal) return LogicalType::Decimal(leaf.precision, leaf.scale);
  if (leaf.kind == TypeKind::kDate) return LogicalType::Date();
  if (leaf.kind != TypeKind::kTimestamp || leaf.physical == Physical::kInt96)
    return LogicalType::None();
  constexpr std::array kUnits = {Unit::MILLIS, Unit::MICROS, Unit::NANOS};
  return LogicalType::Timestamp(leaf.is_instant, kUnits[leaf.precision / 3 - 1]);
}

NodePtr NodeOf(const std::string& name, const Type& type, Repetition::type how_often) {
  if (!type.IsNested()) {
    return parquet::schema::PrimitiveNode::Make(
        name, how_often, AnnotationOf(type),
        static_cast<parquet::Type::type>(PhysicalCode(type.physical)),
        type.physical == Physical::kFixedBytes ? type.length : -1);
  }
  const bool is_map = type.kind == TypeKind::kMap;
  parquet::schema::NodeVector children;
  for (const Field& child : type.children) {
    const bool is_key = is_map && children.empty();
    children.push_back(
        NodeOf(child.name, child.type, is_key ? Repetition::REQUIRED : Repetition::OPTIONAL));
  }
  if (type.kind == TypeKind::kStruct) return GroupNode::Make(name, how_often, children);
  return GroupNode::Make(
      name, how_often,
      {GroupNode::Make(is_map ? "key_value" : "list", Repetition::REPEATED, children)},
      is_map ? LogicalType::Map() : LogicalType::List());
}

// The slots of a leaf as far as the fields above it decide them. Those at `reached` go on below.
struct PartialSlots {
  std::vector<int16_t> definition;
  std::vector<int16_t> repetition;
  Levels reached;

  void PassOptional(const Column& column) {
    if (column.present.empty() && column.size == definition.size()) {
      std::ranges::fill(definition, ++reached.definition);
      return;
    }
    size_t entry = 0;
    for (int16_t& level : definition) {
      if (level == reached.definition && column.IsPresent(entry++)) ++level;
    }
    ++reached.definition;
  }

  PartialSlots PassRepeated(const Column& column) const {
    PartialSlots below{.reached = reached};
    ++below.reached.definition;
    ++below.reached.repetition;
    auto lengths = column.lengths.begin();
    for (size_t slot = 0; slot < definition.size(); ++slot) {
      const uint32_t length = definition[slot] == reached.definition ? *lengths++ : 0;
      below.definition.push_back(length > 0 ? below.reached.definition : definition[slot]);
      below.repetition.push_back(repetition.empty() ? 0 : repetition[slot]);
      if (length < 2) continue;
      below.definition.insert(below.definition.end(), length - 1, below.reached.definition);
      below.repetition.insert(below.repetition.end(), length - 1, below.reached.repetition);
    }
    return below;
  }
};

class RowWriter final : public RowSink {
 public:
  RowWriter(FileWriter& out, Type schema, int64_t group_bytes)
      : schema_(std::move(schema)),
        group_bytes_(group_bytes),
        stream_(std::make_shared<WriterStream>(out)) {
    int leaves = 0;
    for (const Field& column : schema_.children) {
      first_leaves_.push_back(leaves);
      leaves += CountLeaves(column.type);
    }
  }
  ~RowWriter() override { stream_->Abandon(); }

  Status Open(const Parameters& metadata) {
    // Hive 4 would take the dates for Julian ones.
    const auto pairs = arrow::key_value_metadata({std::string(kHiveProlepticKey)}, {"true"});
    for (const auto& [key, value] : metadata) pairs->Append(key, value);
    return Writing([&] {
      parquet::WriterProperties::Builder properties;
      properties.memory_pool(BufferPool());
      // The older names of the encodings are those that Hive 3 knows.
      properties.compression(parquet::Compression::SNAPPY)
          ->version(parquet::ParquetVersion::PARQUET_1_0);
      properties.dictionary_pagesize_limit(kDictionaryBytes)
          ->set_size_statistics_level(parquet::SizeStatisticsLevel::None);
      const NodePtr root = NodeOf("schema", schema_, Repetition::REQUIRED);
      file_ = parquet::ParquetFileWriter::Open(stream_, std::static_pointer_cast<GroupNode>(root),
                                               properties.build(), pairs);
      return Status();
    });
  }

  Status AddColumn(size_t index, const Column& column) override {
    return Writing([&] {
      std::unique_lock lock(mutex_);
      if (group_ == nullptr) group_ = file_->AppendBufferedRowGroup();
      lock.unlock();
      int leaf = first_leaves_[index];
      return Shred(column, schema_.children[index].type, {std::vector<int16_t>(column.size)},
                   /*is_key=*/false, leaf);
    });
  }

  Status EndBatch(size_t /*rows*/) override {
    RC_TRY(Writing([&] {
      if (group_->total_compressed_bytes() + group_->total_compressed_bytes_written() >=
          group_bytes_) {
        std::exchange(group_, nullptr)->Close();
      }
      return Status();
    }));
    return stream_->outcome();
  }

  Status Close() override {
    RC_TRY(Writing([&] {
      file_->Close();
      return Status();
    }));
    return stream_->outcome();
  }

 private:
  static Status Writing(const std::function<Status()>& call) {
    try {
      return call();
    } catch (const parquet::ParquetException& thrown) {
      return Fail(ErrorKind::kInternal, fmt::format("cannot write Parquet: {}", thrown.what()));
    }
  }

  Status Shred(const Column& column, const Type& type, PartialSlots slots, bool is_key, int& leaf) {
    if (!is_key) slots.PassOptional(column);
    if (is_key && column.CountPresent() < column.size) {
      return Fail(ErrorKind::kRefused, "a map has a NULL key, which Parquet cannot hold",
                  "keep the table as it is, or remove such entries");
    }
    if (!type.IsNested()) {
      WriteSlots(type,
                 {slots.definition.size(), slots.definition, slots.repetition, &column.values},
                 *group_->column(leaf++));
      return {};
    }
    if (type.kind != TypeKind::kStruct) slots = slots.PassRepeated(column);
    for (size_t i = 0; i < type.children.size(); ++i) {
      RC_TRY(Shred(column.children[i], type.children[i].type, slots,
                   type.kind == TypeKind::kMap && i == 0, leaf));
    }
    return {};
  }

  Type schema_;
  int64_t group_bytes_;
  std::vector<int> first_leaves_;
  std::shared_ptr<WriterStream> stream_;
  std::unique_ptr<parquet::ParquetFileWriter> file_;
  std::mutex mutex_;
  parquet::RowGroupWriter* group_ = nullptr;
};

}  // namespace

Result<std::unique_ptr<RowSink>> WriteRows(FileWriter& out, const Type& schema,
                                           const Parameters& metadata) {
  auto writer = std::make_unique<RowWriter>(out, schema, kGroupBytes);
  RC_TRY(writer->Open(metadata));
  return writer;
}

Result<std::unique_ptr<RowSink>> WriteBand(FileWriter& out, const Type& schema, Band band) {
  auto writer = std::make_unique<RowWriter>(out, band.Within(schema), INT64_MAX);
  RC_TRY(writer->Open({}));
  return writer;
}

}  // namespace recolumn::parquet_format
