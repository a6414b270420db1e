// How a Hive type is stored when a file gets it.
#pragma once

#include <span>

#include "journal/recipe.h"
#include "model/survey.h"

namespace recolumn {

/// `target` is a leaf. `current` is the form that its values have now, or void for an added field.
Type StoredFormOf(const Type& target, const Type& current, const TimestampForm& timestamps,
                  const FileShape& file);

/// The form of the table's other timestamps, those in the `preferred` columns first.
TimestampForm UsualTimestampForm(const Survey& survey, std::span<const FieldPath> preferred,
                                 std::span<const Engine> engines);

}  // namespace recolumn
