// Timestamps as ORC counts them: as instants, which readers show on the clocks of the writer's
// zone.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cast/cast.h"
#include "cast/zone.h"

namespace recolumn::orc_format {

/// Empty if the zone's clocks never showed that time.
std::optional<Int128> InstantIn(const casting::Zone& zone, Int128 wall_clock);

/// `cast`, and if it gives timestamps, then the refusal of those that a stripe of this zone cannot
/// hold. An empty zone is UTC.
Result<std::unique_ptr<Cast>> WithinLimits(std::unique_ptr<Cast> cast, const Type& to,
                                           const std::string& zone);

}  // namespace recolumn::orc_format
