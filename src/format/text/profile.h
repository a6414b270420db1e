// Reading all the rows of a text file, to find the types of its fields.
#pragma once

#include <cstdint>

#include "base/progress.h"
#include "format/text/type_guess.h"
#include "model/file_description.h"
#include "storage/storage.h"

namespace recolumn::text_format {

struct TextProfile {
  TypeGuess columns;  // By the names of the shape, and after those "col7" and so on.
  int64_t rows = 0;
  bool has_quotes = false;
  bool has_hive_nulls = false;  // Some field is \N.

  void Merge(const TextProfile& other);
};

/// `number` is the file's, for sightings.
Result<TextProfile> Profile(FileReader& file, const FileShape& shape, size_t number,
                            Progress& progress);

}  // namespace recolumn::text_format
