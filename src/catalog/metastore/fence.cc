#include "catalog/metastore/fence.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "schema/table_parameters.h"

namespace recolumn::metastore {
namespace {

constexpr const char* kMessage = "recolumn.fence";
constexpr const char* kKeptPrefix = "recolumn.fence.kept.";
constexpr const char* kColumn = "recolumn_fence";
constexpr const char* kOffline = "presto_offline";
constexpr const char* kProvider = "spark.sql.sources.provider";
constexpr const char* kHandler = "storage_handler";
constexpr const char* kNoCompaction = "no_auto_compaction";
// Spark and Hive look for a class of this name, and show the name when they find none.
constexpr const char* kMissingClass = "recolumn.ThisTableIsBeingChanged";

std::vector<std::string> DisplacedKeys(const Parameters& parameters, bool with_handler) {
  std::vector<std::string> keys = {kOffline, kProvider};
  if (with_handler) keys.emplace_back(kHandler);
  if (IsTransactional(parameters)) keys.emplace_back(kNoCompaction);
  return keys;
}

void MoveParameter(Parameters& parameters, const std::string& from, const std::string& to) {
  parameters.erase(to);
  if (auto entry = parameters.extract(from)) parameters[to] = std::move(entry.mapped());
}

}  // namespace

void PutFence(Record& table, const std::string& message, bool with_column) {
  TakeFence(table);
  Parameters& parameters = table.parameters;
  for (const std::string& key : DisplacedKeys(parameters, true)) {
    MoveParameter(parameters, key, kKeptPrefix + key);
  }
  const std::string shown = message.empty() ? "recolumn is changing this table" : message;
  parameters[kMessage] = parameters[kOffline] = shown;
  parameters[kProvider] = parameters[kHandler] = kMissingClass;
  if (IsTransactional(parameters)) parameters[kNoCompaction] = "true";
  // Engines quote the type that they cannot parse.
  if (with_column) table.columns.push_back({kColumn, "fenced: " + Printable(shown)});
}

std::string TakeFence(Record& record) {
  std::string message;
  std::erase_if(record.columns, [&](const Column& column) {
    const bool is_mark = column.name == kColumn && column.type.starts_with("fenced: ");
    if (is_mark) message = column.type;
    return is_mark;
  });
  auto entry = record.parameters.extract(kMessage);
  if (!entry) return message;
  // The fences of release 0.1 have no handler.
  const bool with_handler =
      record.parameters.contains(kHandler) && record.parameters.at(kHandler) == kMissingClass;
  for (const std::string& key : DisplacedKeys(record.parameters, with_handler)) {
    MoveParameter(record.parameters, kKeptPrefix + key, key);
  }
  return std::move(entry.mapped());
}

}  // namespace recolumn::metastore
