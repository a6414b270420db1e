// What the tasks of all formats do with the file that they write.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "format/task.h"

namespace recolumn {

/// Has `verify` read back what `out` has written at `path`, makes it durable, and gives its
/// version.
Result<FileVersion> FinishOutput(const std::string& path, const TaskResources& resources,
                                 FileWriter& out, const std::function<Status(FileReader&)>& verify);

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
