// Between a field's bytes and the text that it holds.
#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "schema/serde.h"
#include "schema/type.h"

namespace recolumn::text_format {

/// Without quotes and escapes. It views `raw` or `scratch`, and is never the longer.
std::string_view TextOf(std::string_view raw, const TextDialect& dialect, std::string& scratch);

/// The field that holds `text` at this depth. Empty if the dialect has no way to write it.
std::optional<std::string> FieldOf(std::string_view text, const TextDialect& dialect, size_t depth,
                                   bool quoted);

/// The parts of a nested field of LazySimpleSerDe. Fails if the dialect has no separator so deep.
Result<std::vector<std::string_view>> PartsOf(std::string_view raw, const TextDialect& dialect,
                                              size_t depth);

/// Empty unless the parts are the number of one of a union's members, and a value.
std::optional<size_t> UnionTag(std::span<const std::string_view> parts, size_t members);

/// Hive decodes what looks like Base64, and takes anything else as it is.
std::string_view BinaryOf(std::string_view text, std::string& scratch);

/// Whether `raw` stands for NULL under this type. An empty field does, but for text.
inline bool IsNull(std::string_view raw, const Type& type, const TextDialect& dialect) {
  if (raw.empty() && !type.IsText() && !type.IsNested() && type.kind != TypeKind::kBinary)
    return true;
  return raw == dialect.null_text;
}

/// The type of the values that are read from a leaf that is declared so: text, or binary.
inline Type TypeAsRead(const Type& declared) {
  // Spaces after a char are padding, and nothing has checked its length.
  if (declared.kind == TypeKind::kChar)
    return {.kind = TypeKind::kChar, .length = std::numeric_limits<int>::max()};
  return Type::Of(declared.kind == TypeKind::kBinary ? TypeKind::kBinary : TypeKind::kString);
}

/// Whether a line that LazySimpleSerDe split into these fields has quotes around a separator.
bool SplitsQuotes(std::span<const std::string_view> fields, size_t expected);

/// Whether a header's cell names the column: in any letter case, and whatever stands between words.
bool Names(std::string_view cell, std::string_view column);
/// Equal for a cell and the column that it names.
std::string NameKey(std::string_view name);

inline constexpr std::string_view kSplitQuotesReason =
    "has a separator within quotes, which LazySimpleSerDe does not know; declare the table with "
    "OpenCSVSerde";
inline constexpr std::string_view kOtherNestingReason =
    "is not nested as the table declares; declare it as string";

}  // namespace recolumn::text_format
