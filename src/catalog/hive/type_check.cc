#include "catalog/hive/type_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "catalog/metastore/definition.h"
#include "engine/hive_ddl.h"
#include "schema/type_text.h"

namespace recolumn::hive {
namespace {

using metastore::Column;

bool Allows(const std::string& from_text, const std::string& to_text) {
  if (metastore::IsSameType(from_text, to_text)) return true;
  const auto from = ParseType(from_text);
  const auto to = ParseType(to_text);
  return from && to && MetastoreAllows(*from, *to);
}

}  // namespace

bool ChangesTypeByPosition(std::span<const Column> from, std::span<const Column> to) {
  const auto [a, b] = std::ranges::mismatch(from, to, {}, &Column::type, &Column::type);
  return a != from.end() && b != to.end();
}

std::string RefusedTypeChange(std::span<const Column> from, std::span<const Column> to) {
  const auto [a, b] = std::ranges::mismatch(from, to, Allows, &Column::type, &Column::type);
  if (a == from.end() || b == to.end()) return {};
  return fmt::format("column {} from {} to {}", a - from.begin() + 1, a->type, b->type);
}

}  // namespace recolumn::hive
