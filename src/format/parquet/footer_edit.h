// The parts of a new footer, made from the old one so that unknown fields survive.
#pragma once

#include <vector>

#include "format/parquet/schema_rewrite.h"

namespace recolumn::parquet_format {

void ShiftOffset(thrift::Value& parent, FieldId offset, int64_t shift);

/// A ColumnChunk for new metadata, with what users attached to the old one.
thrift::Value EntryAround(thrift::Value meta, const LeafPlan& plan, const Chunk& source);

/// Gives a ColumnChunk its new path and place. Its indexes and its bloom filter are unset.
void MoveEntry(thrift::Value& entry, const std::vector<std::string>& path, int64_t shift,
               int64_t length);

/// `moved` says that some data is no longer where it was.
Result<thrift::Value> NewRowGroup(const Footer& source, const thrift::Value& old_group,
                                  const NewSchema& schema, std::vector<thrift::Value> entries,
                                  Range place, bool moved);

thrift::Value NewFooter(const Footer& source, const NewSchema& schema,
                        std::vector<thrift::Value> groups, thrift::Value key_values, bool moved);

/// How a file ends: the footer, its length and the magic.
std::string FileEnd(const thrift::Value& footer);

/// Leaves the two fields unset for an empty range.
void SetRange(thrift::Value& entry, FieldId offset_id, FieldId length_id, int64_t start,
              int64_t end);

/// Gives a row group that goes into another file its place there.
void MoveGroup(thrift::Value& group, Range place);

/// The footer of `model`, for a file that holds these row groups.
thrift::Value FooterWithGroups(const Footer& model, std::vector<thrift::Value> groups);

}  // namespace recolumn::parquet_format
