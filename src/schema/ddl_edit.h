// Editing a definition's text in place. All that an edit does not concern stays byte for byte.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "schema/change.h"
#include "schema/ddl_syntax.h"
#include "schema/table_parameters.h"
#include "schema/text_splice.h"

namespace recolumn {

/// Follows the rules of Catalog::Plan.
Result<std::string> EditDdl(std::string_view source, std::span<const Edit> edits);

Result<std::string> AppendPartitionsDdl(std::string_view source,
                                        std::span<const Partition> partitions);

/// Rewrites the list of a struct's fields, or of the table's columns.
Splice RewriteFields(std::string_view source, const FieldSyntax& parent,
                     std::span<const ListItem> items);

/// Brings TBLPROPERTIES to `parameters`, adding or removing the clause as needed.
Splice RewriteProperties(const DdlSyntax& syntax, const Parameters& parameters);

/// Puts `clauses`, which start with white space, in the place of those that say the format.
std::vector<Splice> RewriteStorage(const DdlSyntax& syntax, std::string clauses);

}  // namespace recolumn
