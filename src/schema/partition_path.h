// Partition values in folder names, by Hive's rules.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "schema/type.h"

namespace recolumn {

/// How folders and catalogs spell a NULL value.
inline constexpr std::string_view kDefaultPartition = "__HIVE_DEFAULT_PARTITION__";

struct PartitionPart {
  std::string key;
  std::optional<std::string> value;  // Decoded once. Empty for Hive's default partition, NULL.

  bool operator==(const PartitionPart&) const = default;
};

/// The value that a folder's name spells, after any "key=". Empty for NULL.
std::optional<std::string> PartitionValueOf(std::string_view spelling);

/// Empty unless the name is "key=value".
std::optional<PartitionPart> ParsePartitionFolder(std::string_view name);

/// The "key=value" parts of a folder's path below the table. Other parts are passed over.
std::vector<PartitionPart> ParsePartitionPath(std::string_view relative_folder);

/// Whether `relative_folder` is the "key=value" path at which engines look for these values.
bool IsUsualPartitionPath(std::string_view relative_folder, std::span<const Field> keys,
                          std::span<const std::optional<std::string>> values);

/// "key=value", escaped as Hive does.
std::string PartitionFolderName(const PartitionPart& part);

}  // namespace recolumn
