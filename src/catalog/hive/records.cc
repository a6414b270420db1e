#include "catalog/hive/records.h"

#include <absl/strings/escaping.h>

#include "base/clock.h"

namespace recolumn::hive {
namespace {

using metastore::Column;
using metastore::Fields;
using metastore::Record;
using thrift::Binary;
using thrift::Kind;
using thrift::Value;
using Original = std::shared_ptr<const Value>;

// The numbers of the fields that recolumn uses, as Hive's hive_metastore.thrift assigns them.
namespace table {
constexpr int16_t kName = 1, kDatabase = 2, kOwner = 3, kCreated = 4, kAccessed = 5, kRetention = 6,
                  kStorage = 7, kKeys = 8, kParameters = 9, kViewText = 10, kType = 12;
}
namespace partition {
constexpr int16_t kValues = 1, kDatabase = 2, kTable = 3, kCreated = 4, kAccessed = 5, kStorage = 6,
                  kParameters = 7;
}
namespace storage {
constexpr int16_t kColumns = 1, kLocation = 2, kInputFormat = 3, kOutputFormat = 4, kCompressed = 5,
                  kBucketCount = 6, kSerde = 7, kBucketColumns = 8, kSortColumns = 9,
                  kParameters = 10, kSkew = 11, kHasSubfolders = 12;
}
namespace column {
constexpr int16_t kName = 1, kType = 2, kComment = 3;
}
namespace serde {
constexpr int16_t kLibrary = 2, kParameters = 3;
}
namespace order {
constexpr int16_t kColumn = 1, kAscending = 2;
}
namespace skew {
constexpr int16_t kColumns = 1, kValues = 2, kFolders = 3;
}

Parameters MapOf(const Value& map) {
  Parameters parameters;
  for (size_t i = 0; i + 1 < map.items.size(); i += 2) {
    parameters[map.items[i].bytes] = map.items[i + 1].bytes;
  }
  return parameters;
}

std::vector<Column> ColumnsOf(const Value& list) {
  std::vector<Column> columns;
  for (Value entry : list.items) {
    Column& made = columns.emplace_back(entry[column::kName].bytes, entry[column::kType].bytes,
                                        entry[column::kComment].bytes);
    entry.Erase(column::kName).Erase(column::kType);
    if (!made.comment.empty()) entry.Erase(column::kComment);
    if (!entry.items.empty()) made.rest = absl::Base64Escape(thrift::Serialize(entry));
  }
  return columns;
}

Value ListOf(const std::vector<Column>& columns) {
  Value list = thrift::List(Kind::kStruct);
  for (const Column& each : columns) {
    Value& entry = list.items.emplace_back();
    // A copy from Glue has other fields, as JSON, that mean nothing here.
    if (std::string bytes; absl::Base64Unescape(each.rest, &bytes)) {
      entry = thrift::Parse(bytes).value_or(Value());
    }
    entry.Set(column::kName, Binary(each.name)).Set(column::kType, Binary(each.type));
    if (!each.comment.empty()) entry.Set(column::kComment, Binary(each.comment));
  }
  return list;
}

void ReadStorage(const Value& value, Fields& fields) {
  fields.columns = ColumnsOf(value[storage::kColumns]);
  fields.location = value[storage::kLocation].bytes;
  fields.input_format = value[storage::kInputFormat].bytes;
  fields.output_format = value[storage::kOutputFormat].bytes;
  fields.serde = value[storage::kSerde][serde::kLibrary].bytes;
  fields.serde_parameters = MapOf(value[storage::kSerde][serde::kParameters]);
  fields.bucket_count = static_cast<int>(value[storage::kBucketCount].number);
  fields.bucket_columns = Strings(value[storage::kBucketColumns]);
  for (const Value& sort : value[storage::kSortColumns].items) {
    fields.sort_columns.push_back(
        {sort[order::kColumn].bytes, sort[order::kAscending].number == 1});
  }
  fields.skew.columns = Strings(value[storage::kSkew][skew::kColumns]);
  for (const Value& tuple : value[storage::kSkew][skew::kValues].items) {
    fields.skew.values.push_back(Strings(tuple));
  }
}

Value EmptyStorage() {
  Value value;
  return value.Set(storage::kCompressed, thrift::Bool(false))
      .Set(storage::kBucketColumns, StringList({}))
      .Set(storage::kSortColumns, thrift::List(Kind::kStruct))
      .Set(storage::kParameters, StringMap({}));
}

void OverlayLists(const Fields& old, const Fields& now, Value& value) {
  value.Set(storage::kBucketCount, thrift::I32(now.bucket_count));
  if (now.bucket_columns != old.bucket_columns) {
    value.Set(storage::kBucketColumns, StringList(now.bucket_columns));
  }
  if (now.sort_columns != old.sort_columns) {
    Value list = thrift::List(Kind::kStruct);
    for (const auto& [name, ascending] : now.sort_columns) {
      list.items.push_back(thrift::Single(order::kColumn, Binary(name))
                               .Set(order::kAscending, thrift::I32(ascending ? 1 : 0)));
    }
    value.Set(storage::kSortColumns, std::move(list));
  }
  if (now.skew != old.skew) {
    Value tuples = thrift::List(Kind::kList);
    for (const auto& tuple : now.skew.values) tuples.items.push_back(StringList(tuple));
    Value info = value[storage::kSkew];
    info.Set(skew::kColumns, StringList(now.skew.columns)).Set(skew::kValues, std::move(tuples));
    info.Set(skew::kFolders, {.kind = Kind::kMap, .element = Kind::kList, .mapped = Kind::kBinary});
    value.Set(storage::kSkew, std::move(info));
  }
}

// A storage descriptor as it was read, with the fields that have changed since.
Value Overlaid(Value value, const Fields& now) {
  if (value.items.empty()) value = EmptyStorage();
  Fields old;
  ReadStorage(value, old);
  const auto set_text = [&](Value& target, int16_t field, std::string Fields::* member) {
    if (now.*member != old.*member) target.Set(field, Binary(now.*member));
  };
  if (now.columns != old.columns) value.Set(storage::kColumns, ListOf(now.columns));
  set_text(value, storage::kLocation, &Fields::location);
  set_text(value, storage::kInputFormat, &Fields::input_format);
  set_text(value, storage::kOutputFormat, &Fields::output_format);
  Value info = value[storage::kSerde];
  set_text(info, serde::kLibrary, &Fields::serde);
  value.Set(storage::kSerde, info.Set(serde::kParameters, StringMap(now.serde_parameters)));
  OverlayLists(old, now, value);
  return value;
}

Fields TableFields(const Value& value) {
  Fields fields{.name = value[table::kName].bytes,
                .table_type = value[table::kType].bytes,
                .partition_keys = ColumnsOf(value[table::kKeys]),
                .parameters = MapOf(value[table::kParameters])};
  ReadStorage(value[table::kStorage], fields);
  return fields;
}

Fields PartitionFields(const Value& value) {
  Fields fields{.values = Strings(value[partition::kValues]),
                .parameters = MapOf(value[partition::kParameters])};
  ReadStorage(value[partition::kStorage], fields);
  return fields;
}

Record RecordOf(Fields fields, Value value, int16_t storage_field) {
  Record record{std::move(fields)};
  const Value& descriptor = value[storage_field];
  record.skew_has_folders =
      !record.skew.columns.empty() && (descriptor[storage::kHasSubfolders].number != 0 ||
                                       !descriptor[storage::kSkew][skew::kFolders].items.empty());
  record.original = Original(std::make_shared<const Value>(std::move(value)));
  return record;
}

const Value& OriginalOf(const Record& record) {
  static const Value kNone;
  const auto* original = std::any_cast<Original>(&record.original);
  return original != nullptr ? **original : kNone;
}

Value Now() { return thrift::I32(NowNanoseconds() / 1'000'000'000); }

}  // namespace

Record TableRecord(Value table) {
  std::string view_text = table[table::kViewText].bytes;
  Fields fields = TableFields(table);
  Record record = RecordOf(std::move(fields), std::move(table), table::kStorage);
  record.view_text = std::move(view_text);
  return record;
}

Record PartitionRecord(Value partition) {
  Fields fields = PartitionFields(partition);
  return RecordOf(std::move(fields), std::move(partition), partition::kStorage);
}

Fields OriginalTable(const Record& table) { return TableFields(OriginalOf(table)); }
Fields OriginalPartition(const Record& partition) { return PartitionFields(OriginalOf(partition)); }

Value TableStruct(const Record& table, const std::string& database) {
  Value value = OriginalOf(table);
  return value.Set(table::kName, Binary(table.name))
      .Set(table::kDatabase, Binary(database))
      .Set(table::kStorage, Overlaid(value[table::kStorage], table))
      .Set(table::kKeys, ListOf(table.partition_keys))
      .Set(table::kParameters, StringMap(table.parameters))
      .Set(table::kType, Binary(table.table_type));
}

Value PartitionStruct(const Record& partition, const std::string& database,
                      const std::string& table) {
  Value value = OriginalOf(partition);
  return value.Set(partition::kValues, StringList(partition.values))
      .Set(partition::kDatabase, Binary(database))
      .Set(partition::kTable, Binary(table))
      .Set(partition::kStorage, Overlaid(value[partition::kStorage], partition))
      .Set(partition::kParameters, StringMap(partition.parameters));
}

// The later fields are grants, ids and write ids.
Value NewTableStruct(const Record& table, const std::string& database, const std::string& owner) {
  Value value = TableStruct(table, database);
  std::erase_if(value.items, [](const Value& field) { return field.id > table::kType; });
  if (!value.Has(table::kRetention)) value.Set(table::kRetention, thrift::I32(0));
  return value.Set(table::kOwner, Binary(owner))
      .Set(table::kCreated, Now())
      .Set(table::kAccessed, thrift::I32(0));
}

Value NewPartitionStruct(const Record& partition, const std::string& database,
                         const std::string& table) {
  Value value = PartitionStruct(partition, database, table);
  std::erase_if(value.items, [](const Value& field) { return field.id > partition::kParameters; });
  return value.Set(partition::kCreated, Now()).Set(partition::kAccessed, thrift::I32(0));
}

Value StringList(std::span<const std::string> texts) {
  Value list = thrift::List(Kind::kBinary);
  for (const std::string& text : texts) list.items.push_back(Binary(text));
  return list;
}

Value StringMap(const Parameters& map) {
  Value value{.kind = Kind::kMap, .element = Kind::kBinary, .mapped = Kind::kBinary};
  for (const auto& [key, text] : map) {
    value.items.push_back(Binary(key));
    value.items.push_back(Binary(text));
  }
  return value;
}

metastore::Names Strings(const Value& list) {
  metastore::Names texts;
  for (const Value& item : list.items) texts.push_back(item.bytes);
  return texts;
}

Value StructOf(std::vector<Value> fields) {
  Value value;
  for (int16_t id = 0; Value& field : fields) value.Set(++id, std::move(field));
  return value;
}

}  // namespace recolumn::hive
