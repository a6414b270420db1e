// Between the metastore's Thrift structs and records.
#pragma once

#include <span>
#include <string>

#include "base/thrift_tree.h"
#include "catalog/metastore/record.h"

namespace recolumn::hive {

metastore::Record TableRecord(thrift::Value table);
metastore::Record PartitionRecord(thrift::Value partition);

/// The fields of a table or partition as it was read.
metastore::Fields OriginalTable(const metastore::Record& table);
metastore::Fields OriginalPartition(const metastore::Record& partition);

thrift::Value TableStruct(const metastore::Record& table, const std::string& database);
thrift::Value PartitionStruct(const metastore::Record& partition, const std::string& database,
                              const std::string& table);

/// Without what the server gave to the object that these were copied from.
thrift::Value NewTableStruct(const metastore::Record& table, const std::string& database,
                             const std::string& owner);
thrift::Value NewPartitionStruct(const metastore::Record& partition, const std::string& database,
                                 const std::string& table);

thrift::Value StringList(std::span<const std::string> texts);
thrift::Value StringMap(const Parameters& map);
metastore::Names Strings(const thrift::Value& list);

/// A struct whose fields count from 1.
thrift::Value StructOf(std::vector<thrift::Value> fields);

}  // namespace recolumn::hive
