// Which fields a run gives the files of one shape, before their stored forms are chosen.
#pragma once

#include <span>

#include "base/result.h"
#include "model/file_description.h"
#include "plan/replay.h"

namespace recolumn {

struct FileMapping {
  Type stored;
  Replayed replayed;
};

Result<FileMapping> MapFile(const Recipe& recipe, std::span<const PastRun> past_runs,
                            const FileShape& file);

}  // namespace recolumn
