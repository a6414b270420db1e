// The partition values of a table's folders.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/file_description.h"
#include "model/survey.h"
#include "schema/partition_path.h"

namespace recolumn {

/// The value that `text` spells in a key of this type, or empty if it spells none.
std::optional<Scalar> KeyValueOf(const Type& type, std::string_view text);

/// Takes values from the partitions that the table registers, and otherwise from folders' names.
class FolderValues {
 public:
  FolderValues(std::string location, const TableDefinition& table);

  /// From the table's root down, and empty for a level that gives no value. A registered partition
  /// counts as one level for each key.
  std::vector<std::optional<PartitionPart>> LevelsOf(std::string_view folder) const;

  /// The levels that give a value, for each partition that the folder is in. Partitions may share
  /// one.
  std::vector<std::vector<PartitionPart>> Of(std::string_view folder) const;

 private:
  std::string location_;
  std::multimap<std::string, std::vector<PartitionPart>, std::less<>> registered_;
};

/// Whether any file is a base or a delta of Hive's transactions.
bool HoldsTransactions(const Survey& survey);

}  // namespace recolumn
