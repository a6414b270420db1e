// Letting the engine rules look into a file.
#pragma once

#include "engine/predict.h"
#include "model/survey.h"
#include "storage/storage.h"

namespace recolumn {

/// Statistics and values. The file is opened only if the rules ask.
Evidence EvidenceFrom(Storage& storage, const DataFile& file);

}  // namespace recolumn
