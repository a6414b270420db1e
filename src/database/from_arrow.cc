#include "database/from_arrow.h"

#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/type.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <ranges>

#include "schema/hive_type.h"

namespace recolumn::database {
namespace {

using Id = arrow::Type;

constexpr int64_t kFirstDay = -719'162;
constexpr int64_t kLastDay = 2'932'896;

int DigitsOf(arrow::TimeUnit::type unit) { return 3 * static_cast<int>(unit); }

template <typename Stored, typename Value>
void Gather(const arrow::Array& array, std::span<const int64_t> entries, std::vector<Value>& out) {
  const auto* values = array.data()->GetValues<Stored>(1);
  out.resize(entries.size());
  // Arrow does not align its 128-bit numbers.
  for (size_t i = 0; i < entries.size(); ++i) {
    Stored value;
    std::memcpy(&value, reinterpret_cast<const char*>(values) + entries[i] * sizeof(Stored),
                sizeof(Stored));
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): an int8 is a number here.
    out[i] = static_cast<Value>(value);
  }
}

template <typename Array>
void GatherViews(const arrow::Array& array, std::span<const int64_t> entries, ValueBatch& out) {
  out.bytes.resize(entries.size());
  for (size_t i = 0; i < entries.size(); ++i)
    out.bytes[i] = static_cast<const Array&>(array).GetView(entries[i]);
}

void GatherNumbers(const arrow::Array& array, std::span<const int64_t> entries, bool is_unsigned,
                   ValueBatch& out) {
  const auto gather = [&]<typename Signed>(Signed) {
    is_unsigned ? Gather<std::make_unsigned_t<Signed>>(array, entries, out.ints)
                : Gather<Signed>(array, entries, out.ints);
  };
  switch (array.type()->bit_width()) {
    case 8:
      return gather(int8_t());
    case 16:
      return gather(int16_t());
    case 32:
      return gather(int32_t());
    case 64:
      return gather(int64_t());
    default:
      return out.lane == Lane::kInt128 ? Gather<Int128>(array, entries, out.wide_ints)
                                       : Gather<Int128>(array, entries, out.ints);
  }
}

void GatherLeaf(const arrow::Array& array, const Type& type, std::span<const int64_t> entries,
                ValueBatch& out) {
  const Id::type id = array.type_id();
  if (id == Id::BOOL) {
    for (const int64_t entry : entries)
      out.ints.push_back(static_cast<const arrow::BooleanArray&>(array).Value(entry) ? 1 : 0);
  } else if (id == Id::FLOAT || id == Id::DOUBLE) {
    id == Id::FLOAT ? Gather<float>(array, entries, out.doubles)
                    : Gather<double>(array, entries, out.doubles);
  } else if (arrow::is_binary_like(id)) {
    GatherViews<arrow::BinaryArray>(array, entries, out);
  } else if (arrow::is_large_binary_like(id)) {
    GatherViews<arrow::LargeBinaryArray>(array, entries, out);
  } else if (arrow::is_binary_view_like(id)) {
    GatherViews<arrow::BinaryViewArray>(array, entries, out);
  } else if (id == Id::FIXED_SIZE_BINARY) {
    GatherViews<arrow::FixedSizeBinaryArray>(array, entries, out);
  } else if (id != Id::NA) {
    GatherNumbers(array, entries, type.is_unsigned, out);
  }
}

Status CheckTimes(const arrow::DataType& stored, const Type& type, std::vector<int64_t>& values) {
  if (type.kind != TypeKind::kDate && type.kind != TypeKind::kTimestamp) return {};
  const int digits = type.kind == TypeKind::kDate
                         ? 0
                         : DigitsOf(static_cast<const arrow::TimestampType&>(stored).unit());
  Int128 day = type.kind == TypeKind::kDate ? 1 : 86'400;
  for (int digit = 0; digit < digits; ++digit) day *= 10;
  const auto is_outside = [&](int64_t value) {
    return value < kFirstDay * day || value >= (kLastDay + 1) * day;
  };
  if (std::ranges::any_of(values, is_outside)) {
    return Fail(ErrorKind::kRefused, "it holds infinity, or a time outside the years 1 to 9999",
                "turn such values into NULL with --query");
  }
  for (int64_t& value :
       type.kind == TypeKind::kTimestamp && digits == 0 ? std::span(values) : std::span<int64_t>())
    value *= 1000;
  return {};
}

template <typename List>
Status GatherList(const arrow::Array& array, const Type& type, std::span<const int64_t> entries,
                  Column& out) {
  const auto& list = static_cast<const List&>(array);
  std::vector<int64_t> below;
  for (const int64_t entry : entries) {
    out.lengths.push_back(list.value_length(entry));
    below.append_range(
        std::views::iota(int64_t{list.value_offset(entry)}, int64_t{list.value_offset(entry + 1)}));
  }
  if (type.kind == TypeKind::kArray)
    return FromArrow(*list.values(), type.children[0].type, below, out.children[0]);
  const auto& pairs = static_cast<const arrow::StructArray&>(*list.values());
  RC_TRY(FromArrow(*pairs.field(0), type.children[0].type, below, out.children[0]));
  return FromArrow(*pairs.field(1), type.children[1].type, below, out.children[1]);
}

Result<Type> NestedTypeOf(const arrow::DataType& type) {
  std::vector<Field> fields;
  for (const auto& field : type.fields()) {
    RC_ASSIGN(Type child, TypeOfArrow(*field->type()));
    fields.push_back({field->name(), std::move(child)});
  }
  if (type.id() == Id::STRUCT) return Type::Struct(std::move(fields));
  const Type& element = fields.front().type;
  return type.id() == Id::MAP ? Type::Map(element.children[0].type, element.children[1].type)
                              : Type::Array(element);
}
}  // namespace

Result<Type> TypeOfArrow(const arrow::DataType& type) {
  const Id::type id = type.id();
  if (id == Id::EXTENSION)
    return TypeOfArrow(*static_cast<const arrow::ExtensionType&>(type).storage_type());
  if (id == Id::NA) return Type();
  if (id == Id::BOOL) return Type::Of(TypeKind::kBoolean);
  if (arrow::is_integer(id)) return Type::Integer(type.bit_width(), arrow::is_unsigned_integer(id));
  if (id == Id::FLOAT || id == Id::DOUBLE) return Type::Floating(type.bit_width());
  if (arrow::is_string(id) || id == Id::STRING_VIEW) return Type::Of(TypeKind::kString);
  if (arrow::is_binary(id) || id == Id::BINARY_VIEW || id == Id::FIXED_SIZE_BINARY)
    return Type::Of(TypeKind::kBinary);
  if (id == Id::DATE32) return Type::Of(TypeKind::kDate);
  if (id == Id::TIMESTAMP) {
    const int digits = DigitsOf(static_cast<const arrow::TimestampType&>(type).unit());
    return Type{.kind = TypeKind::kTimestamp,
                .precision = std::max(digits, 3),
                .physical = Physical::kInt64,
                .is_instant = true};
  }
  if (arrow::is_decimal(id) && id != Id::DECIMAL256) {
    const auto& decimal = static_cast<const arrow::DecimalType&>(type);
    if (decimal.scale() >= 0 && decimal.scale() <= decimal.precision())
      return Type::Decimal(decimal.precision(), decimal.scale());
  }
  if (id == Id::LIST || id == Id::LARGE_LIST || id == Id::MAP || id == Id::STRUCT)
    return NestedTypeOf(type);
  return Fail(ErrorKind::kRefused,
              fmt::format("its type is {}, for which Hive has none", type.ToString()),
              "cast it to text with --query");
}

Status FromArrow(const arrow::Array& array, const Type& type, std::span<const int64_t> entries,
                 Column& out) {
  if (array.type_id() == Id::EXTENSION)
    return FromArrow(*static_cast<const arrow::ExtensionArray&>(array).storage(), type, entries,
                     out);
  out.Reset(type);
  std::vector<int64_t> present;
  if (array.null_count() > 0) {
    for (const int64_t entry : entries) {
      out.AddEntry(array.IsValid(entry));
      if (array.IsValid(entry)) present.push_back(entry);
    }
    entries = present;
  } else {
    out.size = entries.size();
  }
  if (!type.IsNested()) {
    GatherLeaf(array, type, entries, out.values);
    return CheckTimes(*array.type(), type, out.values.ints);
  }
  if (array.type_id() == Id::LARGE_LIST)
    return GatherList<arrow::LargeListArray>(array, type, entries, out);
  if (type.kind != TypeKind::kStruct)
    return GatherList<arrow::ListArray>(array, type, entries, out);
  for (size_t i = 0; i < type.children.size(); ++i) {
    RC_TRY(FromArrow(*static_cast<const arrow::StructArray&>(array).field(static_cast<int>(i)),
                     type.children[i].type, entries, out.children[i]));
  }
  return {};
}

}  // namespace recolumn::database
