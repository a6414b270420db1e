#pragma once

#include "storage/storage.h"

namespace recolumn {

/// Local paths, s3:// and hdfs:// behind one door. Resolve also takes s3a:// and s3n://. Nothing is
/// cloned, moved or made like a file across two of them.
/// Make one for each command, as it remembers what it has learnt about buckets.
std::unique_ptr<Storage> MakeAllStorage();

}  // namespace recolumn
