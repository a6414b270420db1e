// How a table's bytes are spread over its partitions.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/survey.h"

namespace recolumn {

struct FolderSize {
  std::string_view folder;  // Views the survey.
  int64_t bytes = 0;
  int64_t rows = 0;
  std::vector<const DataFile*> files;
};

/// The folders that hold data, by path. Those of Hive's transactions count with their partition.
std::vector<FolderSize> FolderSizes(const Survey& survey);

}  // namespace recolumn
