#include "schema/write_folder.h"

#include <algorithm>
#include <charconv>

namespace recolumn {
namespace {

// Hive pads them with zeros.
constexpr ptrdiff_t kLeastDigits = 7;

std::optional<int64_t> TakeNumber(std::string_view& name, std::string_view lead) {
  if (!name.starts_with(lead)) return std::nullopt;
  int64_t number = 0;
  const char* start = name.data() + lead.size();
  const auto [end, error] = std::from_chars(start, name.data() + name.size(), number);
  if (error != std::errc() || end - start < kLeastDigits) return std::nullopt;
  name.remove_prefix(end - name.data());
  return number;
}

}  // namespace

std::optional<WriteFolder> WriteFolder::Named(std::string_view name) {
  if (name.starts_with("delete_")) name.remove_prefix(name.find('_') + 1);
  const auto base = TakeNumber(name, "base_");
  const auto first = base ? base : TakeNumber(name, "delta_");
  const auto last = base ? base : TakeNumber(name, "_");
  if (!first || !last) return std::nullopt;
  name.remove_prefix(std::min(name.find("_v"), name.size()));
  return WriteFolder{*first, *last, TakeNumber(name, "_v")};
}

}  // namespace recolumn
