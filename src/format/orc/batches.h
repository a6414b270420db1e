// Between the library's batches and columns.
#pragma once

#include <orc/Type.hh>
#include <orc/Vector.hh>

#include "format/column.h"

namespace recolumn::orc_format {

/// `out` views the batch's bytes. A child that `type` leaves unselected stays empty.
void ReadBatch(const orc::Type& type, const orc::ColumnVectorBatch& batch, Column& out);

/// The batch views the column's bytes. A union has to be all NULL. Throws as the library does.
void FillBatch(const orc::Type& type, const Column& column, orc::ColumnVectorBatch& batch);

/// Gives a batch so many entries, none of them NULL, for the caller to fill.
void StartWithoutNulls(orc::ColumnVectorBatch& batch, size_t size);

/// The same for a struct. Returns one of its fields.
orc::ColumnVectorBatch& StartStruct(orc::ColumnVectorBatch& batch, size_t size, size_t field);

}  // namespace recolumn::orc_format
