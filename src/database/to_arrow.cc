#include "database/to_arrow.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_decimal.h>
#include <arrow/array/builder_nested.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/record_batch.h>
#include <arrow/util/decimal.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cast/cast.h"
#include "database/json_text.h"

namespace recolumn::database {
namespace {

Status Checked(const arrow::Status& status) {
  return status.ok() ? Status()
                     : Fail(ErrorKind::kInternal, "cannot build a batch: " + status.message());
}

std::shared_ptr<arrow::DataType> ArrowTypeOf(const Type& type) {
  switch (type.kind) {
    case TypeKind::kBoolean:
      return arrow::boolean();
    case TypeKind::kInteger:
      return type.bits == 64 ? arrow::int64() : type.bits == 32 ? arrow::int32() : arrow::int16();
    case TypeKind::kFloating:
      return type.bits == 64 ? arrow::float64() : arrow::float32();
    case TypeKind::kDecimal:
      return arrow::decimal128(type.precision, type.scale);
    case TypeKind::kBinary:
      return arrow::binary();
    case TypeKind::kDate:
      return arrow::date32();
    case TypeKind::kTimestamp:
      return arrow::timestamp(arrow::TimeUnit::MICRO);
    case TypeKind::kArray:
      return arrow::list(ArrowTypeOf(type.children.front().type));
    default:
      return arrow::utf8();
  }
}

template <typename Builder, typename Value>
arrow::Status AppendAs(arrow::ArrayBuilder& builder, Value value) {
  return static_cast<Builder&>(builder).Append(static_cast<typename Builder::value_type>(value));
}

arrow::Status AppendValue(arrow::ArrayBuilder& builder, arrow::Type::type id, const Type& type,
                          const ValueBatch& values, size_t i) {
  switch (id) {
    case arrow::Type::BOOL:
      return AppendAs<arrow::BooleanBuilder>(builder, values.ints[i] != 0);
    case arrow::Type::INT16:
      return AppendAs<arrow::Int16Builder>(builder, values.ints[i]);
    case arrow::Type::INT32:
      return AppendAs<arrow::Int32Builder>(builder, values.ints[i]);
    case arrow::Type::INT64:
      return AppendAs<arrow::Int64Builder>(builder, values.ints[i]);
    case arrow::Type::DATE32:
      return AppendAs<arrow::Date32Builder>(builder, values.ints[i]);
    case arrow::Type::TIMESTAMP:
      return AppendAs<arrow::TimestampBuilder>(builder, values.ints[i]);
    case arrow::Type::FLOAT:
      return AppendAs<arrow::FloatBuilder>(builder, values.doubles[i]);
    case arrow::Type::DOUBLE:
      return AppendAs<arrow::DoubleBuilder>(builder, values.doubles[i]);
    case arrow::Type::DECIMAL128: {
      const Int128 value = values.lane == Lane::kInt128 ? values.wide_ints[i] : values.ints[i];
      return static_cast<arrow::Decimal128Builder&>(builder).Append(
          arrow::Decimal128(static_cast<int64_t>(value >> 64), static_cast<uint64_t>(value)));
    }
    default: {
      auto& bytes = static_cast<arrow::BinaryBuilder&>(builder);
      return values.lane == Lane::kBytes ? bytes.Append(values.bytes[i])
                                         : bytes.Append(ValueText(type, values, i));
    }
  }
}

class ArrowBatchBuilder final : public BatchBuilder {
 public:
  ArrowBatchBuilder(Address::Kind kind, const Type& sent) : kind_(kind) {
    arrow::FieldVector fields;
    for (const Field& column : sent.children) {
      fields.push_back(arrow::field(column.name, ArrowTypeOf(column.type)));
      builders_.push_back(arrow::MakeBuilder(fields.back()->type()).ValueOrDie());
    }
    schema_ = arrow::schema(std::move(fields));
  }

  Status Add(size_t index, const Column& column, const Type& type) override {
    const auto is_nan = [](double value) { return std::isnan(value); };
    if (kind_ == Address::Kind::kSqlite && std::ranges::any_of(column.values.doubles, is_nan)) {
      return Fail(ErrorKind::kRefused,
                  fmt::format("column {} holds NaN, which SQLite would make NULL",
                              schema_->field(static_cast<int>(index))->name()),
                  "pass --null-if NaN if that is meant");
    }
    arrow::ArrayBuilder& builder = *builders_[index];
    if (!type.IsNested() || builder.type()->id() == arrow::Type::LIST)
      return Checked(Append(builder, column, type));
    JsonWriter json(column, type);
    for (size_t entry = 0; entry < column.size; ++entry) {
      RC_ASSIGN(const std::string text, json.Next());
      RC_TRY(Checked(column.IsPresent(entry)
                         ? static_cast<arrow::StringBuilder&>(builder).Append(text)
                         : builder.AppendNull()));
    }
    return {};
  }

  Status AddNulls(size_t index, int64_t count) override {
    return Checked(builders_[index]->AppendNulls(count));
  }

  Status Take(int64_t rows, const std::function<Status(const arrow::RecordBatch&)>& load) override {
    arrow::ArrayVector arrays(builders_.size());
    for (size_t i = 0; i < arrays.size(); ++i) RC_TRY(Checked(builders_[i]->Finish(&arrays[i])));
    const int64_t count = arrays.front()->length();
    const auto all = arrow::RecordBatch::Make(schema_, count, std::move(arrays));
    for (int64_t first = 0; first < std::max<int64_t>(count, 1); first += rows)
      RC_TRY(load(*all->Slice(first, rows)));
    return {};
  }

 private:
  static arrow::Status Append(arrow::ArrayBuilder& builder, const Column& column,
                              const Type& type) {
    const arrow::Type::type id = builder.type()->id();
    if (id != arrow::Type::LIST) {
      for (size_t entry = 0, value = 0; entry < column.size; ++entry) {
        ARROW_RETURN_NOT_OK(column.IsPresent(entry)
                                ? AppendValue(builder, id, type, column.values, value++)
                                : builder.AppendNull());
      }
      return arrow::Status::OK();
    }
    auto& list = static_cast<arrow::ListBuilder&>(builder);
    auto offset = static_cast<int32_t>(list.value_builder()->length());
    for (size_t entry = 0, value = 0; entry < column.size; ++entry) {
      const uint8_t is_present = column.IsPresent(entry) ? 1 : 0;
      ARROW_RETURN_NOT_OK(list.AppendValues(&offset, 1, &is_present));
      offset += is_present != 0 ? static_cast<int32_t>(column.lengths[value++]) : 0;
    }
    return Append(*list.value_builder(), column.children.front(), type.children.front().type);
  }

  Address::Kind kind_;
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<std::unique_ptr<arrow::ArrayBuilder>> builders_;
};
}  // namespace

Type SentType(Address::Kind kind, const Type& declared) {
  const bool is_flat_array =
      declared.kind == TypeKind::kArray && !declared.children.front().type.IsNested();
  if (is_flat_array && kind == Address::Kind::kPostgres)
    return Type::Array(SentType(kind, declared.children.front().type));
  const bool is_text_in_sqlite = declared.kind == TypeKind::kDecimal ||
                                 declared.kind == TypeKind::kDate ||
                                 declared.kind == TypeKind::kTimestamp;
  const bool is_text = declared.IsNested() || declared.IsText() ||
                       declared.kind == TypeKind::kVoid ||
                       (kind == Address::Kind::kSqlite && is_text_in_sqlite);
  return is_text ? Type::Of(TypeKind::kString) : declared;
}

std::unique_ptr<BatchBuilder> BatchBuilder::Make(Address::Kind kind, const Type& sent) {
  return std::make_unique<ArrowBatchBuilder>(kind, sent);
}

}  // namespace recolumn::database
