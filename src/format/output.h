// What the tasks of all formats do with the file that they write.
#pragma once

#include <cstdint>

#include "format/task.h"

namespace recolumn {

/// Makes the output durable, and puts its version into the result.
Result<TaskResult> FinishOutput(const FileTask& task, const TaskResources& resources,
                                FileWriter& out, TaskResult result);

/// The result of a task that found nothing to change: kSame, or a plain copy if it is asked for.
Result<TaskResult> LeaveAsItIs(const FileTask& task, const TaskResources& resources,
                               FileReader& source, int64_t rows);

/// kInternal unless `holds`.
Status Expect(bool holds, const char* otherwise);

/// Words the failure of reading an output back, unless the storage is to blame.
Status AsVerification(Status outcome, const FileReader& source);

/// For a source that no longer has the schema that its task was planned for.
std::unexpected<Error> ChangedSincePlanned();

}  // namespace recolumn
