#include "format/orc/types.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "format/orc/type_tree_check.h"
#include "schema/type_text.h"

namespace recolumn::orc_format {
namespace {

constexpr uint64_t kMostDigits = 38;

Result<Type> DecimalOf(const orc::Type& type) {
  if (type.getPrecision() == 0) return Type::Decimal(kMostDigits, kHive11Scale);
  if (type.getPrecision() > kMostDigits || type.getScale() > kMostDigits) {
    return Fail(ErrorKind::kBadInput, fmt::format("{} is not a valid ORC type", type.toString()));
  }
  return Type::Decimal(type.getPrecision(), type.getScale());
}

Result<Type> LeafOf(const orc::Type& type, Calendar calendar) {
  switch (type.getKind()) {
    case orc::BOOLEAN:
      return Type::Of(TypeKind::kBoolean);
    case orc::BYTE:
    case orc::SHORT:
    case orc::INT:
    case orc::LONG:
      return Type::Integer(8 << (type.getKind() - orc::BYTE));
    case orc::FLOAT:
      return Type::Floating(32);
    case orc::DOUBLE:
      return Type::Floating(64);
    case orc::DECIMAL:
      return DecimalOf(type);
    case orc::STRING:
      return Type::Of(TypeKind::kString);
    case orc::CHAR:
    case orc::VARCHAR:
      return Type{.kind = type.getKind() == orc::CHAR ? TypeKind::kChar : TypeKind::kVarchar,
                  .length = static_cast<int>(std::min<uint64_t>(type.getMaximumLength(),
                                                                std::numeric_limits<int>::max()))};
    case orc::BINARY:
      return Type::Of(TypeKind::kBinary);
    case orc::GEOMETRY:
      return Type{.kind = TypeKind::kBinary, .annotation = "geometry"};
    case orc::GEOGRAPHY:
      return Type{.kind = TypeKind::kBinary, .annotation = "geography"};
    case orc::DATE:
      return Type{.kind = TypeKind::kDate, .calendar = calendar};
    case orc::TIMESTAMP:
    case orc::TIMESTAMP_INSTANT:
      return Type{.kind = TypeKind::kTimestamp,
                  .precision = 9,
                  .is_instant = type.getKind() == orc::TIMESTAMP_INSTANT,
                  .calendar = calendar};
    default:
      return Fail(ErrorKind::kBadInput, "this ORC file has a type that is newer than recolumn");
  }
}

Type WithSparkMeaning(const orc::Type& source, Type plain) {
  const std::string key = kSparkTypeKey;
  if (!source.hasAttributeKey(key)) return plain;
  const std::string meaning = source.getAttributeValue(key);
  if (source.getKind() == orc::LONG && meaning == "timestamp_ntz") {
    return {.kind = TypeKind::kTimestamp, .precision = 6, .physical = Physical::kInt64};
  }
  if (source.getKind() == orc::LONG && meaning.starts_with("interval")) {
    return {.kind = TypeKind::kDuration, .precision = 6, .physical = Physical::kInt64};
  }
  if (source.getKind() == orc::LONG && (meaning == "time" || meaning.starts_with("time("))) {
    return {.kind = TypeKind::kTime, .precision = 9, .physical = Physical::kInt64};
  }
  if (source.getKind() == orc::STRING) {
    if (const Result<Type> named = ParseType(meaning); named && named->IsText()) return *named;
  }
  return plain;
}

Result<Type> Convert(const orc::Type& source, Calendar calendar,
                     std::vector<const orc::Type*>& leaves, int depth) {
  const std::optional<TypeKind> nested = NestedKindOf(source);
  if (!nested) {
    leaves.push_back(&source);
    RC_ASSIGN(Type plain, LeafOf(source, calendar));
    return WithSparkMeaning(source, std::move(plain));
  }
  RC_TRY(CheckDepth(depth));
  Type type = Type::Of(*nested);
  for (uint64_t i = 0; i < source.getSubtypeCount(); ++i) {
    RC_ASSIGN(Type child, Convert(*source.getSubtype(i), calendar, leaves, depth + 1));
    type.children.push_back({ChildName(source, i), std::move(child)});
  }
  return type;
}

}  // namespace

Result<Type> ConvertType(const orc::Type& type, Calendar calendar,
                         std::vector<const orc::Type*>& leaves) {
  return Convert(type, calendar, leaves, 0);
}

std::string ChildName(const orc::Type& parent, uint64_t index) {
  switch (parent.getKind()) {
    case orc::STRUCT:
      return parent.getFieldName(index);
    case orc::LIST:
      return "element";
    case orc::MAP:
      return index == 0 ? "key" : "value";
    default:
      return std::to_string(index);
  }
}

std::optional<TypeKind> NestedKindOf(const orc::Type& type) {
  switch (type.getKind()) {
    case orc::STRUCT:
      return TypeKind::kStruct;
    case orc::LIST:
      return TypeKind::kArray;
    case orc::MAP:
      return TypeKind::kMap;
    case orc::UNION:
      return TypeKind::kUnion;
    default:
      return std::nullopt;
  }
}

orc::TypeKind KindOf(const Type& type) {
  switch (type.kind) {
    case TypeKind::kBoolean:
      return orc::BOOLEAN;
    case TypeKind::kInteger:
      return static_cast<orc::TypeKind>(orc::BYTE +
                                        std::countr_zero(static_cast<unsigned>(type.bits / 8)));
    case TypeKind::kFloating:
      return type.bits == 64 ? orc::DOUBLE : orc::FLOAT;
    case TypeKind::kDecimal:
      return orc::DECIMAL;
    case TypeKind::kChar:
      return orc::CHAR;
    case TypeKind::kVarchar:
      return orc::VARCHAR;
    case TypeKind::kBinary:
      return orc::BINARY;
    case TypeKind::kDate:
      return orc::DATE;
    case TypeKind::kTimestamp:
      return orc::TIMESTAMP;
    case TypeKind::kArray:
      return orc::LIST;
    case TypeKind::kMap:
      return orc::MAP;
    case TypeKind::kStruct:
      return orc::STRUCT;
    case TypeKind::kUnion:
      return orc::UNION;
    default:
      return orc::STRING;
  }
}

std::unique_ptr<orc::Type> LibraryTypeOf(const Type& type) {
  const orc::TypeKind kind = KindOf(type);
  const auto child = [&](size_t i) { return LibraryTypeOf(type.children[i].type); };
  if (kind == orc::DECIMAL) return orc::createDecimalType(type.precision, type.scale);
  if (kind == orc::CHAR || kind == orc::VARCHAR) return orc::createCharType(kind, type.length);
  if (kind == orc::LIST) return orc::createListType(child(0));
  if (kind == orc::MAP) return orc::createMapType(child(0), child(1));
  if (!type.IsNested()) return orc::createPrimitiveType(kind);
  auto made = kind == orc::STRUCT ? orc::createStructType() : orc::createUnionType();
  for (size_t i = 0; i < type.children.size(); ++i) {
    kind == orc::STRUCT ? made->addStructField(type.children[i].name, child(i))
                        : made->addUnionChild(child(i));
  }
  return made;
}

bool HasDates(const Type& type) {
  return type.kind == TypeKind::kDate || type.kind == TypeKind::kTimestamp ||
         std::ranges::any_of(type.children, HasDates, &Field::type);
}

}  // namespace recolumn::orc_format
