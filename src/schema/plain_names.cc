#include "schema/plain_names.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace recolumn {

Type ColumnsNamedBy(const std::vector<std::string>& header, size_t fields) {
  Type columns = Type::Struct({});
  for (size_t i = 0; i < std::max(header.size(), fields); ++i) {
    // Hive's DDL takes no dot or colon in a name, and Athena's no other punctuation either.
    std::string name;
    for (const unsigned char c : LowerCase(i < header.size() ? header[i] : "")) {
      const bool is_plain = c >= 0x80 || std::isalnum(c) != 0 || c == '_';
      if (is_plain || (!name.empty() && name.back() != '_'))
        name += is_plain ? static_cast<char>(c) : '_';
    }
    if (name.ends_with('_') && !header[i].ends_with('_')) name.pop_back();
    if (name.empty()) name = fmt::format("col{}", i);
    const std::string stem = name;
    for (int number = 2; FindChild(columns, name); ++number)
      name = fmt::format("{}_{}", stem, number);
    columns.children.push_back({std::move(name), Type::Of(TypeKind::kString)});
  }
  return columns;
}

}  // namespace recolumn
