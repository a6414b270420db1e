#include "format/orc/batches.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <orc/Exceptions.hh>

#include "format/orc/types.h"

namespace recolumn::orc_format {
namespace {

template <typename Batch, typename Element, typename Get>
void Collect(const orc::ColumnVectorBatch& source, std::vector<Element>& out, Get get) {
  const auto& batch = dynamic_cast<const Batch&>(source);
  out.resize(batch.numElements);
  const char* present = batch.hasNulls ? batch.notNull.data() : nullptr;
  size_t count = 0;
  for (size_t i = 0; i < out.size(); ++i) {
    if (present == nullptr || present[i] != 0) out[count++] = get(batch, i);
  }
  out.resize(count);
}

bool IsShortDecimal(const orc::Type& type) {
  return type.getPrecision() > 0 && type.getPrecision() <= 18;
}

void ReadValues(const orc::Type& type, const orc::ColumnVectorBatch& source, ValueBatch& out) {
  const auto data = [](const auto& batch, size_t i) { return batch.data.data()[i]; };
  switch (type.getKind()) {
    case orc::BOOLEAN:
    case orc::BYTE:
    case orc::SHORT:
    case orc::INT:
    case orc::LONG:
    case orc::DATE:
      out.lane = Lane::kInt64;
      return Collect<orc::LongVectorBatch>(source, out.ints, data);
    case orc::FLOAT:
    case orc::DOUBLE:
      out.lane = Lane::kDouble;
      return Collect<orc::DoubleVectorBatch>(source, out.doubles, data);
    case orc::DECIMAL:
      out.lane = IsShortDecimal(type) ? Lane::kInt64 : Lane::kInt128;
      if (IsShortDecimal(type)) {
        return Collect<orc::Decimal64VectorBatch>(
            source, out.ints, [](const auto& batch, size_t i) { return batch.values.data()[i]; });
      }
      return Collect<orc::Decimal128VectorBatch>(
          source, out.wide_ints,
          [](const auto& batch, size_t i) { return ToInt128(batch.values.data()[i]); });
    case orc::TIMESTAMP:
    case orc::TIMESTAMP_INSTANT:
      out.lane = Lane::kInt128;
      return Collect<orc::TimestampVectorBatch>(
          source, out.wide_ints, [](const auto& batch, size_t i) {
            return Int128{batch.data.data()[i]} * kNanosPerSecond + batch.nanoseconds.data()[i];
          });
    default:
      out.lane = Lane::kBytes;
      return Collect<orc::StringVectorBatch>(source, out.bytes, [](const auto& batch, size_t i) {
        return std::string_view(batch.data.data()[i], batch.length.data()[i]);
      });
  }
}

// The library gives a struct's children an entry for each of its own, NULL or not. `above` tells
// which count, and is null if all do.
void Read(const orc::Type& type, const orc::ColumnVectorBatch& batch, const char* above,
          Column& out) {
  out.size = batch.hasNulls ? 0 : batch.numElements;
  out.present.clear();
  for (size_t i = 0; batch.hasNulls && i < batch.numElements; ++i) {
    if (above == nullptr || above[i] != 0) out.AddEntry(batch.notNull.data()[i] != 0);
  }
  out.children.resize(type.getSubtypeCount());
  const auto read_child = [&](size_t i, const orc::ColumnVectorBatch* child,
                              const char* mask = nullptr) {
    if (type.getSubtype(i) == nullptr) return;
    Read(*type.getSubtype(i), *child, mask, out.children[i]);
    // The library lets damaged lengths wrap round.
    if (type.getKind() != orc::STRUCT && type.getKind() != orc::UNION &&
        std::ranges::fold_left(out.lengths, size_t{0}, std::plus()) != out.children[i].size)
      throw orc::ParseError("the lengths of its lists do not fit their elements");
  };
  const auto length = [](const auto& lists, size_t i) {
    return lists.offsets.data()[i + 1] - lists.offsets.data()[i];
  };
  if (type.getKind() == orc::STRUCT) {
    const auto& fields = dynamic_cast<const orc::StructVectorBatch&>(batch).fields;
    for (size_t i = 0; i < fields.size(); ++i)
      read_child(i, fields[i], batch.hasNulls ? batch.notNull.data() : nullptr);
  } else if (type.getKind() == orc::LIST) {
    Collect<orc::ListVectorBatch>(batch, out.lengths, length);
    read_child(0, dynamic_cast<const orc::ListVectorBatch&>(batch).elements.get());
  } else if (type.getKind() == orc::MAP) {
    Collect<orc::MapVectorBatch>(batch, out.lengths, length);
    read_child(0, dynamic_cast<const orc::MapVectorBatch&>(batch).keys.get());
    read_child(1, dynamic_cast<const orc::MapVectorBatch&>(batch).elements.get());
  } else if (type.getKind() == orc::UNION) {
    Collect<orc::UnionVectorBatch>(
        batch, out.tags, [](const auto& unions, size_t i) { return unions.tags.data()[i]; });
    const auto& members = dynamic_cast<const orc::UnionVectorBatch&>(batch).children;
    for (size_t i = 0; i < members.size(); ++i) read_child(i, members[i]);
  } else {
    ReadValues(type, batch, out.values);
  }
}

// Calls `put(batch, slot, value)` for each slot that is not NULL.
template <typename Batch, typename Put>
void Spread(orc::ColumnVectorBatch& target, Put put) {
  auto& batch = dynamic_cast<Batch&>(target);
  const char* present = batch.hasNulls ? batch.notNull.data() : nullptr;
  for (size_t slot = 0, value = 0, size = batch.numElements; slot < size; ++slot) {
    if (present == nullptr || present[slot] != 0) put(batch, slot, value++);
  }
}

void FillValues(const ValueBatch& values, orc::TypeKind kind, orc::ColumnVectorBatch& target) {
  if (values.lane == Lane::kBytes) {
    Spread<orc::StringVectorBatch>(target, [&](auto& batch, size_t slot, size_t i) {
      // The library only reads the bytes, and wants a pointer even to none.
      batch.data.data()[slot] =
          const_cast<char*>(values.bytes[i].empty() ? "" : values.bytes[i].data());
      batch.length.data()[slot] = values.bytes[i].size();
    });
  } else if (values.lane == Lane::kDouble) {
    Spread<orc::DoubleVectorBatch>(target, [&](auto& batch, size_t slot, size_t i) {
      batch.data.data()[slot] = values.doubles[i];
    });
  } else if (values.lane == Lane::kInt64 && kind == orc::DECIMAL) {
    Spread<orc::Decimal64VectorBatch>(target, [&](auto& batch, size_t slot, size_t i) {
      batch.values.data()[slot] = values.ints[i];
    });
  } else if (values.lane == Lane::kInt64) {
    Spread<orc::LongVectorBatch>(target, [&](auto& batch, size_t slot, size_t i) {
      batch.data.data()[slot] = values.ints[i];
    });
  } else if (kind == orc::DECIMAL) {
    Spread<orc::Decimal128VectorBatch>(target, [&](auto& batch, size_t slot, size_t i) {
      const Int128 value = values.wide_ints[i];
      batch.values.data()[slot] =
          orc::Int128(static_cast<int64_t>(value >> 64), static_cast<uint64_t>(value));
    });
  } else {
    Spread<orc::TimestampVectorBatch>(target, [&](auto& batch, size_t slot, size_t i) {
      const auto [seconds, nanoseconds] = SplitSecond(values.wide_ints[i]);
      batch.data.data()[slot] = seconds;
      batch.nanoseconds.data()[slot] = nanoseconds;
    });
  }
}

template <typename Batch>
Batch& FillOffsets(const Column& column, orc::ColumnVectorBatch& target) {
  auto& batch = dynamic_cast<Batch&>(target);
  int64_t* offsets = batch.offsets.data();
  std::fill_n(offsets, batch.numElements + 1, 0);
  Spread<Batch>(batch,
                [&](auto&, size_t slot, size_t i) { offsets[slot + 1] = column.lengths[i]; });
  std::partial_sum(offsets, offsets + batch.numElements + 1, offsets);
  return batch;
}

// `above` is as in Read, with `size` entries.
void Fill(const orc::Type& type, const Column& column, size_t size, const char* above,
          orc::ColumnVectorBatch& batch) {
  StartWithoutNulls(batch, size);
  batch.hasNulls = column.CountPresent() < size;
  char* present = batch.notNull.data();
  for (size_t slot = 0, entry = 0; batch.hasNulls && slot < size; ++slot) {
    present[slot] =
        static_cast<char>((above == nullptr || above[slot] != 0) && column.IsPresent(entry++));
  }
  const auto fill_child = [&](size_t i, orc::ColumnVectorBatch& child) {
    Fill(*type.getSubtype(i), column.children[i], column.children[i].size, nullptr, child);
  };
  if (type.getKind() == orc::STRUCT) {
    const auto& fields = dynamic_cast<orc::StructVectorBatch&>(batch).fields;
    for (size_t i = 0; i < fields.size(); ++i)
      Fill(*type.getSubtype(i), column.children[i], size, present, *fields[i]);
  } else if (type.getKind() == orc::LIST) {
    fill_child(0, *FillOffsets<orc::ListVectorBatch>(column, batch).elements);
  } else if (type.getKind() == orc::MAP) {
    auto& map = FillOffsets<orc::MapVectorBatch>(column, batch);
    fill_child(0, *map.keys);
    fill_child(1, *map.elements);
  } else if (type.getKind() == orc::UNION) {
    // The library follows the tag of a NULL too. No reader asks for what it then writes.
    auto& unions = dynamic_cast<orc::UnionVectorBatch&>(batch);
    std::fill_n(unions.tags.data(), size, 0);
    std::iota(unions.offsets.data(), unions.offsets.data() + size, 0);
    Fill(*type.getSubtype(0), column.children[0], size, present, *unions.children[0]);
  } else {
    FillValues(column.values, type.getKind(), batch);
  }
}

}  // namespace

void ReadBatch(const orc::Type& type, const orc::ColumnVectorBatch& batch, Column& out) {
  Read(type, batch, nullptr, out);
}

void FillBatch(const orc::Type& type, const Column& column, orc::ColumnVectorBatch& batch) {
  Fill(type, column, column.size, nullptr, batch);
}

void StartWithoutNulls(orc::ColumnVectorBatch& batch, size_t size) {
  batch.resize(size);
  batch.numElements = size;
  batch.hasNulls = false;
  // The library looks at these even so.
  std::fill_n(batch.notNull.data(), size, 1);
}

orc::ColumnVectorBatch& StartStruct(orc::ColumnVectorBatch& batch, size_t size, size_t field) {
  StartWithoutNulls(batch, size);
  return *dynamic_cast<orc::StructVectorBatch&>(batch).fields[field];
}

}  // namespace recolumn::orc_format
