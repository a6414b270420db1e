// Adding the values of records to columns.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/text/json_tree.h"
#include "format/text/records.h"
#include "format/text/row_reader.h"

namespace recolumn::text_format {

/// Values are decoded in place, so the columns view the records' text and spoil it.
class ColumnFiller {
 public:
  ColumnFiller(const TextDialect& dialect, const Type& schema, const FaultWatch& watch)
      : dialect_(dialect), schema_(schema), watch_(watch) {}

  Status AddFields(const Record& record, std::span<const std::string_view> fields,
                   std::vector<Column>& columns);
  Status AddObject(const Record& record, std::vector<Column>& columns);

 private:
  Status AddParts(std::span<const std::string_view> parts, const Type& parent, size_t depth,
                  std::vector<Column>& columns);
  Status AddField(std::string_view raw, const Type& type, size_t depth, Column& column);
  Status AddNested(std::string_view raw, const Type& type, size_t depth, Column& column);
  Status AddMembers(const JsonNode& object, const Type& parent, std::vector<Column>& columns);
  Status AddNode(const JsonNode& node, const Type& type, Column& column);
  Status AddLeaf(std::string_view raw, std::string_view text, const Type& type, bool is_bare,
                 Column& column);
  Status Report(LineFault::Kind kind, std::string_view text, const Type* declared = nullptr,
                bool is_bare = false) const;

  const TextDialect& dialect_;
  const Type& schema_;
  const FaultWatch& watch_;
  const Record* record_ = nullptr;
  std::vector<std::string_view> path_;
  JsonParser parser_;
  KeyIndex keys_;
  std::string scratch_;
  std::string binary_;
};

}  // namespace recolumn::text_format
