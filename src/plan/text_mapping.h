// What is particular to text in planning: its fields have no names or types of their own.
#pragma once

#include <span>

#include "journal/recipe.h"
#include "model/file_description.h"
#include "model/file_task.h"

namespace recolumn {

/// The schema that the edits apply to. Any line of JSON may hold a key that an edit names, and need
/// not hold a declared one.
Type KeysToEdit(Type schema, std::span<const Edit> edits);

/// Has every value checked against its declared type, and spelled anew where engines need that.
void RespellValues(const Recipe& recipe, FieldMapping& mapping);

/// Whether the rewrite of a text file may change a byte of it.
bool MayChangeText(const Rewrite& rewrite);

}  // namespace recolumn
