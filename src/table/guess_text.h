// Taking the files of a folder that has no definition for a table of text.
#pragma once

#include "base/progress.h"
#include "base/worker_pool.h"
#include "model/survey.h"
#include "storage/storage.h"

namespace recolumn {

/// Reads all the rows of the survey's unreadable files, and makes those that are one table of text
/// its files. The others stay, with the cause.
Status GuessText(Storage& storage, WorkerPool& pool, Progress& progress, const TextHints& hints,
                 Survey& survey);

}  // namespace recolumn
