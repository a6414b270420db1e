// What each engine's SerDes make of the lines of a text file.
#pragma once

#include "model/finding.h"
#include "model/text_shape.h"

namespace recolumn {

Effect PredictLine(Engine engine, const TextShape& file, const LineFault& fault);

/// Of the lines above and below the data.
Effect PredictSkippedLines(Engine engine, const TextShape& file);

/// Of a table under OpenCSVSerde that declares other types than text.
Effect PredictTypedCsv(Engine engine);

}  // namespace recolumn
