// The rules. Each is in a file of its name, and adds to `findings`.
#pragma once

#include <vector>

#include "check/readings.h"
#include "check/scene.h"

namespace recolumn::check {

using Findings = std::vector<Finding>;

// Types.
void FindTypeConflicts(const Scene& scene, Findings& findings);
void FindUnmappedTypes(const Scene& scene, const Readings& readings, Findings& findings);
Status FindTypeDrift(const Scene& scene, const Readings& readings, Findings& findings);
void FindVoidColumns(const Scene& scene, Findings& findings);
void FindDoubtfulValues(const Readings& readings, Findings& findings);
void FindWriterZones(const Scene& scene, Findings& findings);

// Names, and copies of the schema.
void FindUnmatchedColumns(const Scene& scene, Findings& findings);
void FindLateFiles(const Scene& scene, Findings& findings);
void FindMistakenColumns(const Scene& scene, const Readings& readings, Findings& findings);
void FindBadNames(const Scene& scene, const Readings& readings, Findings& findings);
Status FindStaleCopies(const Scene& scene, Findings& findings);
Status FindStalePartitions(const Scene& scene, Findings& findings);
void FindBadEntry(const Scene& scene, Findings& findings);

// Files and folders.
void FindBadFiles(const Scene& scene, const Readings& readings, Findings& findings);
void FindBadFolders(const Scene& scene, Findings& findings);
void FindBadPartitions(const Scene& scene, Findings& findings);
void FindUnregisteredFolders(const Scene& scene, Findings& findings);
void FindBadBuckets(const Scene& scene, Findings& findings);
void FindBadSizes(const Scene& scene, Findings& findings);
void FindBadLocation(const Scene& scene, Findings& findings);

// Text.
void FindBadHeaders(const Scene& scene, Findings& findings);
void FindTextGuesses(const Scene& scene, Findings& findings);
Status FindBadLines(Storage& storage, WorkerPool& pool, Progress& progress, const Scene& scene,
                    Findings& findings);

}  // namespace recolumn::check
