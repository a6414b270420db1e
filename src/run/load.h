// Turning the rows of one split of a database's table into staged files.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "database/source.h"
#include "format/task.h"
#include "journal/run_folder.h"
#include "schema/table_definition.h"

namespace recolumn {

struct Load {
  database::Source source;
  Type source_columns;    // Under their Hive names.
  TableDefinition table;  // That the files are for.
  Recipe recipe;          // Converts the source's columns to the table's, with its keys last.
  Parameters metadata;
  int64_t target_size = 0;
};

struct LoadedFile {
  int64_t number = 0;
  Partition partition;
  TaskResult result;
};

struct LoadedSplit {
  int64_t rows = 0;
  std::vector<LoadedFile> files;
  Rejections rejections;
};

/// Where files are staged. With no run, the values are only tried.
struct LoadPlace {
  const RunFolder* run = nullptr;
  std::atomic<int64_t> last_number = 0;
  std::string attempt;  // Ends the files' names.
};

/// What an executor is sent, before the rows.
struct LoadJob {
  Load load;
  std::string run_path;  // Empty to try the values.
};

/// The rows of a partition have to come together, as one file is open at a time.
Result<LoadedSplit> LoadSplit(const Load& load, database::Cursor& cursor, LoadPlace& place,
                              const TaskResources& resources);

}  // namespace recolumn
