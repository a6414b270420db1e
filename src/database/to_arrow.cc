#include "database/to_arrow.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_decimal.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/record_batch.h>
#include <arrow/util/decimal.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "cast/cast.h"
#include "database/json_text.h"

namespace recolumn::database {
namespace {

Status Checked(const arrow::Status& status) {
  return status.ok() ? Status()
                     : Fail(ErrorKind::kInternal, "cannot build a batch: " + status.message());
}

// Some versions of the driver spoil decimals, so they pass it as the bytes that the server reads:
// four numbers, and then digits to the base 10,000, all of 16 bits and big-endian.
std::string PostgresNumeric(Int128 unscaled, int scale) {
  constexpr int kNegative = 0x4000;
  const int padding = (4 - scale % 4) % 4;
  std::string digits = fmt::format("{}", unscaled < 0 ? -unscaled : unscaled).append(padding, '0');
  digits.insert(0, (4 - digits.size() % 4) % 4, '0');
  const int count = static_cast<int>(digits.size() / 4);
  std::string bytes;
  const auto append = [&](int number) {
    bytes += {static_cast<char>(number >> 8), static_cast<char>(number)};
  };
  for (const int number :
       {count, count - (scale + padding) / 4 - 1, unscaled < 0 ? kNegative : 0, scale})
    append(number);
  for (const auto group : std::views::chunk(digits, 4))
    append(std::ranges::fold_left(group, 0,
                                  [](int sum, char digit) { return sum * 10 + digit - '0'; }));
  return bytes;
}

Int128 UnscaledAt(const ValueBatch& values, size_t i) {
  return values.lane == Lane::kInt128 ? values.wide_ints[i] : values.ints[i];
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
      const Int128 value = UnscaledAt(values, i);
      return static_cast<arrow::Decimal128Builder&>(builder).Append(
          arrow::Decimal128(static_cast<int64_t>(value >> 64), static_cast<uint64_t>(value)));
    }
    default: {
      auto& bytes = static_cast<arrow::BinaryBuilder&>(builder);
      if (id == arrow::Type::BINARY && type.kind == TypeKind::kDecimal)
        return bytes.Append(PostgresNumeric(UnscaledAt(values, i), type.scale));
      return values.lane == Lane::kBytes ? bytes.Append(values.bytes[i])
                                         : bytes.Append(ValueText(type, values, i));
    }
  }
}

arrow::Status AppendLeaves(arrow::ArrayBuilder& builder, const Column& column, const Type& type) {
  const arrow::Type::type id = builder.type()->id();
  for (size_t entry = 0, value = 0; entry < column.size; ++entry) {
    ARROW_RETURN_NOT_OK(column.IsPresent(entry)
                            ? AppendValue(builder, id, type, column.values, value++)
                            : builder.AppendNull());
  }
  return arrow::Status::OK();
}

std::string ElementText(const Type& type, const ValueBatch& values, size_t i) {
  std::string text =
      values.lane == Lane::kBytes ? std::string(values.bytes[i]) : ValueText(type, values, i);
  if (type.kind == TypeKind::kBinary) text = "\\x" + absl::BytesToHexString(text);
  return '"' + absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}}) + '"';
}

// As PostgreSQL's literals, since some versions of the driver lose the NULLs within a list.
arrow::Status AppendArrays(arrow::StringBuilder& builder, const Column& column,
                           const Type& element) {
  const Column& elements = column.children.front();
  auto length = column.lengths.begin();
  for (size_t row = 0, entry = 0, value = 0; row < column.size; ++row) {
    std::string text = "{";
    for (const size_t end = entry + (column.IsPresent(row) ? *length++ : 0); entry < end; ++entry) {
      text.append(text.size() > 1 ? "," : "")
          .append(elements.IsPresent(entry) ? ElementText(element, elements.values, value++)
                                            : "NULL");
    }
    ARROW_RETURN_NOT_OK(column.IsPresent(row) ? builder.Append(text + '}') : builder.AppendNull());
  }
  return arrow::Status::OK();
}

class ArrowBatchBuilder final : public BatchBuilder {
 public:
  ArrowBatchBuilder(Address::Kind kind, const Type& sent) : kind_(kind) {
    arrow::FieldVector fields;
    for (const Field& column : sent.children) {
      const bool is_numeric =
          kind == Address::Kind::kPostgres && column.type.kind == TypeKind::kDecimal;
      fields.push_back(
          arrow::field(column.name, is_numeric ? arrow::binary() : ArrowTypeOf(column.type)));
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
    if (!type.IsNested()) return Checked(AppendLeaves(builder, column, type));
    if (kind_ == Address::Kind::kPostgres && IsFlatArray(type))
      return Checked(AppendArrays(static_cast<arrow::StringBuilder&>(builder), column,
                                  type.children.front().type));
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
  Address::Kind kind_;
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<std::unique_ptr<arrow::ArrayBuilder>> builders_;
};
}  // namespace

Type SentType(Address::Kind kind, const Type& declared) {
  if (kind == Address::Kind::kJdbc && declared.kind != TypeKind::kBinary)
    return Type::Of(TypeKind::kString);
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
    default:
      return arrow::utf8();
  }
}

}  // namespace recolumn::database
