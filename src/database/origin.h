// The names and types that columns had in their database, which `ingest` leaves in its files so
// that `export` can give them back.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "database/source.h"

namespace recolumn::database {

inline constexpr const char* kOriginKey = "recolumn.origin";

struct Origin {
  std::string name;
  std::string native;  // Empty unless it is one of PostgreSQL's own types.
};

/// `columns` are the source's under their Hive names.
std::string OriginText(const Address& address, const Source& source, const Type& columns);

/// By Hive name, for the columns that still have the type that `ingest` gave them.
std::map<std::string, Origin> ReadOrigins(std::string_view text, const Type& columns);

}  // namespace recolumn::database
