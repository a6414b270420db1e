#include "schema/plain_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/text.h"

namespace recolumn {

Type ColumnsNamedBy(const std::vector<std::string>& header, size_t fields) {
  Type columns = Type::Struct({});
  std::unordered_set<std::string> taken;
  std::unordered_map<std::string, int> next_numbers;  // By stem.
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
    int& number = next_numbers.try_emplace(stem, 2).first->second;
    while (!taken.insert(name).second) name = fmt::format("{}_{}", stem, number++);
    columns.children.push_back({std::move(name), Type::Of(TypeKind::kString)});
  }
  return columns;
}

}  // namespace recolumn
