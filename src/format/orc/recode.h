// Carrying out one recoding in one stripe.
#pragma once

#include <cstdint>
#include <vector>

#include "format/orc/column_encoder.h"
#include "format/orc/new_types.h"
#include "format/orc/stripe.h"
#include "format/task.h"

namespace recolumn::orc_format {

struct RecodeJob {
  const OrcFile& file;
  FileReader& source;
  const NewTypes& types;
  const Recoding& recoding;
  const Stripe& stripe;
  const TaskResources& resources;
};

struct Recoded {
  std::vector<NewColumn> columns;  // Empty if nothing was encoded.
  uint64_t fingerprint = 0;        // Of what the field should read as.
  Rejections rejections;
};

/// Tries every value, and with `encodes` makes the new streams too, unless one is refused.
Result<Recoded> Recode(const RecodeJob& job, bool encodes);

}  // namespace recolumn::orc_format
