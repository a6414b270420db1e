#include "database/origin.h"

#include <nlohmann/json.hpp>
#include <ranges>
#include <regex>

#include "base/json.h"
#include "schema/type_text.h"

namespace recolumn::database {
namespace {

// The text comes from a file, and goes into DDL.
bool IsOwnType(const std::string& native) {
  static const std::regex kOwn(
      R"((boolean|smallint|integer|bigint|real|double precision|numeric|money|text|character( varying)?|bit( varying)?|bytea|date|time|timestamp|interval|uuid|jsonb?|xml|inet|cidr|macaddr))"
      R"((\(\d{1,9}(,\d{1,4})?\))?( with(out)? time zone)?(\[\])?)");
  constexpr size_t kLongest = 64;
  return native.size() <= kLongest && std::regex_match(native, kOwn);
}
}  // namespace

std::string OriginText(const Address& address, const Source& source, const Type& columns) {
  Json origins = Json::object();
  for (const auto& [own, column] : std::views::zip(source.columns, columns.children)) {
    origins[column.name] = {
        {"name", own.name},
        {"type", TypeText(column.type)},
        {"postgresql", address.kind == Address::Kind::kPostgres ? own.native : ""}};
  }
  return origins.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::map<std::string, Origin> ReadOrigins(std::string_view text, const Type& columns) {
  std::map<std::string, Origin> origins;
  const Status read = ReadJson(text, [&](const Json& json) {
    for (const Field& column : columns.children) {
      if (!json.contains(column.name) || json.at(column.name).at("type") != TypeText(column.type))
        continue;
      const std::string native = json.at(column.name).at("postgresql");
      origins[column.name] = {json.at(column.name).at("name"), IsOwnType(native) ? native : ""};
    }
    return Status();
  });
  return read ? origins : std::map<std::string, Origin>();
}

}  // namespace recolumn::database
