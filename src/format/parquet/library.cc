#include "format/parquet/library.h"

#include <arrow/util/compression.h>
#include <parquet/column_writer.h>

#include <array>
#include <cstring>

#include "format/parquet/leaf_type.h"
#include "format/parquet/plain.h"

namespace recolumn::parquet_format {
namespace {

using parquet::Repetition;
using parquet::schema::GroupNode;
using parquet::schema::NodePtr;

NodePtr LeafNode(const Type& type, std::shared_ptr<const parquet::LogicalType> logical_type) {
  return parquet::schema::PrimitiveNode::Make(
      "leaf", Repetition::REQUIRED, std::move(logical_type),
      static_cast<parquet::Type::type>(PhysicalCode(type.physical)),
      type.physical == Physical::kFixedBytes ? type.length : -1);
}

const char* AsChars(const uint8_t* bytes) { return reinterpret_cast<const char*>(bytes); }

bool ReadFixed(const Type& type, std::span<const parquet::FLBA> values, ValueBatch& out) {
  const size_t width = type.length;
  // From a plain page they lie side by side, and are read much faster as one.
  size_t adjacent = 0;
  while (adjacent < values.size() &&
         reinterpret_cast<uintptr_t>(values[adjacent].ptr) ==
             reinterpret_cast<uintptr_t>(values[0].ptr) + adjacent * width) {
    ++adjacent;
  }
  if (adjacent == values.size() && adjacent > 0) {
    return ReadPacked(type, {AsChars(values[0].ptr), adjacent * width}, out);
  }
  out.bytes.resize(values.size());
  for (size_t i = 0; i < values.size(); ++i) out.bytes[i] = {AsChars(values[i].ptr), width};
  return ReadFromViews(type, out);
}

template <typename Tag>
void WriteTyped(const Type& type, const Slots& slots, parquet::ColumnWriter& untyped) {
  using T = Tag::c_type;
  const size_t count = slots.values->size();
  // Never empty: the library wants a pointer even when every slot is NULL.
  const auto values = std::make_unique<T[]>(count + 1);
  std::string plain;
  if constexpr (std::is_same_v<T, parquet::ByteArray>) {
    std::copy_n(slots.values->bytes.begin(), count, values.get());
  } else {
    AppendPlain(type, *slots.values, plain);
    const auto* bytes = reinterpret_cast<const uint8_t*>(plain.data());
    if constexpr (std::is_same_v<T, parquet::FLBA>) {
      for (size_t i = 0; i < count; ++i) values[i].ptr = bytes + i * type.length;
    } else {
      std::memcpy(values.get(), bytes, plain.size());
    }
  }
  static_cast<parquet::TypedColumnWriter<Tag>&>(untyped).WriteBatch(
      slots.count, slots.definition.data(), slots.repetition.data(), values.get());
}

}  // namespace

std::shared_ptr<GroupNode> SchemaOfOneLeaf(const Type& type, Levels levels) {
  NodePtr node = LeafNode(type, type.kind == TypeKind::kDecimal
                                    ? parquet::LogicalType::Decimal(type.precision, type.scale)
                                    : parquet::LogicalType::None());
  for (int level = 0; level < levels.definition; ++level) {
    node = GroupNode::Make(
        "group", level < levels.repetition ? Repetition::REPEATED : Repetition::OPTIONAL, {node});
  }
  return std::static_pointer_cast<GroupNode>(GroupNode::Make("root", Repetition::REQUIRED, {node}));
}

std::unique_ptr<parquet::ColumnDescriptor> DescriptorOf(const LeafColumn& leaf) {
  return std::make_unique<parquet::ColumnDescriptor>(
      LeafNode(leaf.type, parquet::LogicalType::None()), leaf.levels.definition,
      leaf.levels.repetition);
}

Result<parquet::Compression::type> CompressionOf(const Chunk& chunk) {
  using Codec = parquet::Compression;
  // In the order of Parquet's numbers.
  constexpr std::array kCodecs = {Codec::UNCOMPRESSED, Codec::SNAPPY,     Codec::GZIP, Codec::LZO,
                                  Codec::BROTLI,       Codec::LZ4_HADOOP, Codec::ZSTD, Codec::LZ4};
  const auto code = static_cast<size_t>(chunk.codec());
  if (code < kCodecs.size() && arrow::util::Codec::IsAvailable(kCodecs[code])) return kCodecs[code];
  return FailAt(ErrorKind::kBadInput, chunk.file.entry().path,
                "column " + PathText(chunk.leaf.field) +
                    " is compressed with LZO or an unknown codec, which cannot be decoded",
                "rewrite the file with another codec; renames and drops work as it is");
}

void DecodedValues::MoveTo(const Type& type, size_t count, ValueBatch& out) const {
  bool fits = false;
  if (type.physical == Physical::kBytes) {
    const auto* values = reinterpret_cast<const parquet::ByteArray*>(words_.data());
    out.bytes.resize(count);
    std::string_view* views = out.bytes.data();
    for (size_t i = 0; i < count; ++i) views[i] = {AsChars(values[i].ptr), values[i].len};
    fits = ReadFromViews(type, out);
  } else if (type.physical == Physical::kFixedBytes) {
    fits = ReadFixed(type, {reinterpret_cast<const parquet::FLBA*>(words_.data()), count}, out);
  } else {
    fits = ReadPacked(type, {reinterpret_cast<const char*>(words_.data()), count * WidthOf(type)},
                      out);
  }
  if (!fits) throw parquet::ParquetException("a decimal has more digits than its type allows");
}

void WriteSlots(const Type& type, const Slots& slots, parquet::ColumnWriter& writer) {
  WithPhysicalType(type.physical, [&]<typename Tag>(Tag) { WriteTyped<Tag>(type, slots, writer); });
}

}  // namespace recolumn::parquet_format
