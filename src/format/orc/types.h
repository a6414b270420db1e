// Between ORC's types and recolumn's.
#pragma once

#include <memory>
#include <optional>
#include <orc/Type.hh>
#include <string>
#include <utility>
#include <vector>

#include "base/result.h"
#include "model/value_batch.h"
#include "schema/type.h"

namespace recolumn::orc_format {

/// Hive 0.11 gave each decimal value a scale of its own. Later versions read them with this one.
constexpr int kHive11Scale = 18;
constexpr int64_t kNanosPerSecond = 1'000'000'000;
/// The attribute in which Spark names a type that it stores as a plainer one.
constexpr const char* kSparkTypeKey = "spark.sql.catalyst.type";
constexpr const char* kWriterModelKey = "writer.model.name";

/// Appends the types of the leaves to `leaves`, depth first.
Result<Type> ConvertType(const orc::Type& type, Calendar calendar,
                         std::vector<const orc::Type*>& leaves);

inline Int128 ToInt128(const orc::Int128& value) {
  return static_cast<Int128>(static_cast<UInt128>(value.getHighBits()) << 64 | value.getLowBits());
}

/// Empty for a leaf.
std::optional<TypeKind> NestedKindOf(const orc::Type& type);
std::string ChildName(const orc::Type& parent, uint64_t index);

/// `type` is one of Hive's.
orc::TypeKind KindOf(const Type& type);
std::unique_ptr<orc::Type> LibraryTypeOf(const Type& type);

/// Whether any leaf is a date or a timestamp.
bool HasDates(const Type& type);

/// Whole seconds, rounded down, and the nanoseconds after them.
inline std::pair<int64_t, int64_t> SplitSecond(Int128 nanoseconds) {
  const auto rest =
      static_cast<int64_t>((nanoseconds % kNanosPerSecond + kNanosPerSecond) % kNanosPerSecond);
  return {static_cast<int64_t>((nanoseconds - rest) / kNanosPerSecond), rest};
}

}  // namespace recolumn::orc_format
