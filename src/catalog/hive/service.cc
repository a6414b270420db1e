#include "catalog/hive/service.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <ranges>

#include "base/clock.h"
#include "base/text.h"
#include "catalog/hive/records.h"
#include "catalog/hive/session.h"
#include "catalog/hive/transactions.h"
#include "catalog/hive/type_check.h"
#include "schema/partition_path.h"

namespace recolumn::hive {
namespace {

using namespace metastore;
using thrift::Binary;
using thrift::Kind;
using thrift::Value;

constexpr const char* kDdlTime = "transient_lastDdlTime";
constexpr size_t kTablesInRequest = 100;

// Without this, Hive 3 hides insert-only transactional tables behind an error.
Value Capabilities() {
  constexpr int kInsertOnlyTables = 2;
  return StructOf({thrift::List(Kind::kI32, {thrift::I32(kInsertOnlyTables)})});
}

// The server would otherwise list every folder, to count its files.
Value Context(Parameters properties = {}) {
  properties["DO_NOT_UPDATE_STATS"] = "true";
  return StructOf({StringMap(properties)});
}

// Engines that cache a definition go by this time, so it has to differ from the last.
void StampChange(Record& record) {
  std::string& text = record.parameters[kDdlTime];
  int64_t last = 0;
  std::from_chars(text.data(), text.data() + text.size(), last);
  text = std::to_string(std::max(NowNanoseconds() / 1'000'000'000, last + 1));
}

Status Done(Result<Value> result) {
  return result.transform([](const Value&) {});
}

Status DoneOrAbsent(Result<Value> result) {
  return !result && result.error().kind == ErrorKind::kNotFound ? Status()
                                                                : Done(std::move(result));
}

// Hive 4 keeps the statistics of a transactional table. The edit takes away the parameter that
// vouches for them.
Status Forgotten(Result<Value> result) {
  return !result && result.error().what.contains("for a transactional table")
             ? Status()
             : DoneOrAbsent(std::move(result));
}

class HiveService final : public Service {
 public:
  HiveService(Server server, std::string database)
      : session_(std::move(server)), database_(std::move(database)) {}

  const Traits& traits() const override {
    static const Traits kTraits{.s3_scheme = "s3a", .batch_size = 300, .page_size = 300};
    return kTraits;
  }
  const std::string& database() const override { return database_; }
  std::string AddressOf(const std::string& table) const override {
    return fmt::format("hive://{}/{}/{}", session_.server().Text(), database_, table);
  }

  Status FindDatabase() override {
    auto found = session_.Read({"get_database", {Binary(database_)}, 1});
    if (found || found.error().kind != ErrorKind::kNotFound) return Done(std::move(found));
    return Fail(ErrorKind::kNotFound,
                fmt::format("the metastore has no database \"{}\"", database_),
                "create it, or check its name");
  }

  Result<std::vector<Record>> ListTables() override {
    RC_ASSIGN(const Value names, session_.Read({"get_all_tables", {Binary(database_)}}));
    if (names.items.empty()) RC_TRY(FindDatabase());
    std::vector<Record> tables;
    for (const auto chunk : std::views::chunk(Strings(names), kTablesInRequest)) {
      ReadTables(Names(std::from_range, chunk), tables);
    }
    return tables;
  }

  Result<Record> ReadTable(const std::string& name) override {
    auto reply = session_.Read(
        {"get_table_req", {StructOf({Binary(database_), Binary(name), Capabilities()})}, 2});
    if (!reply && reply.error().kind == ErrorKind::kNotFound) {
      return Fail(ErrorKind::kNotFound, "the metastore has no such table",
                  "check its name and its database's");
    }
    RC_TRY(reply);
    return TableRecord((*reply)[1]);
  }

  Status ListPartitions(const Record& table, Detail /*detail*/, const PageVisitor& visit) override {
    const Value all{.kind = Kind::kI16, .number = -1};
    RC_ASSIGN(const Value listed,
              session_.Read({"get_partition_names", {Binary(database_), Binary(table.name), all}}));
    const Names names = Strings(listed);
    for (const std::string& name : names) {
      Values values;
      for (PartitionPart& part : ParsePartitionPath(name)) {
        values.push_back(std::move(part.value).value_or(""));
      }
      partition_names_[KeyOf(table, std::move(values))] = name;
    }
    for (const auto chunk : std::views::chunk(names, traits().page_size)) {
      RC_ASSIGN(std::vector<Record> page, ReadNamed(table, chunk));
      RC_TRY(visit(page));
    }
    return {};
  }

  Result<std::vector<Record>> ReadPartitions(const Record& table,
                                             std::span<const Values> batch) override {
    Names names;
    for (const Values& values : batch) {
      RC_ASSIGN(names.emplace_back(), NameOf(table, values));
    }
    return ReadNamed(table, names);
  }

  Status CanSwitchColumns(std::span<const Column> a, std::span<const Column> b) override {
    if (!ChangesTypeByPosition(a, b)) return {};
    RC_ASSIGN(const bool is_off, session_.SwitchTypeCheckOff());
    const std::string there = RefusedTypeChange(a, b);
    const std::string back = RefusedTypeChange(b, a);
    if (is_off || (there.empty() && back.empty())) return {};
    return Fail(ErrorKind::kRefused,
                fmt::format("the metastore compares types by position, and would refuse {}: {}",
                            there.empty() ? "to roll this change back" : "this change",
                            there.empty() ? back : there),
                fmt::format("set {}=false on the server, which lets no client do that; or write a "
                            "new table with --out and --as",
                            kTypeCheckSetting));
  }

  Status UpdateTable(const Record& table, bool /*keep_version*/) override {
    const Fields old = OriginalTable(table);
    if (ChangesTypeByPosition(old.columns, table.columns)) RC_TRY(session_.SwitchTypeCheckOff());
    Record stamped = table;
    if (table.fields() != old) StampChange(stamped);
    // Servers from 2.3.10 and 4.0 on make this a condition. Others ignore it.
    Parameters condition;
    if (takes_conditions_ && old.parameters.contains(kDdlTime)) {
      condition = {{"expected_parameter_key", kDdlTime},
                   {"expected_parameter_value", old.parameters.at(kDdlTime)}};
    }
    Status written = Done(session_.Write({"alter_table_with_environment_context",
                                          {Binary(database_), Binary(table.name),
                                           TableStruct(stamped, database_), Context(condition)}}));
    // The condition fails as SQL where the server's database cannot compare a CLOB, as in Derby.
    if (!written && !condition.empty() && written.error().what.contains("TABLE_PARAMS")) {
      takes_conditions_ = false;
      written.error().kind = ErrorKind::kConflict;
    }
    return written;
  }

  Status UpdatePartitions(const Record& table, std::span<const Record> batch) override {
    Value list = thrift::List(Kind::kStruct);
    Names names;
    for (Record partition : batch) {
      if (partition.fields() != OriginalPartition(partition)) StampChange(partition);
      list.items.push_back(PartitionStruct(partition, database_, table.name));
      RC_ASSIGN(names.emplace_back(), NameOf(table, partition.values));
    }
    Status written =
        Done(session_.Write({"alter_partitions_with_environment_context",
                             {Binary(database_), Binary(table.name), std::move(list), Context()}}));
    if (written || written.error().kind == ErrorKind::kConflict) return written;
    // The whole batch fails if one of them has been dropped since it was read.
    if (const auto left = ReadNamed(table, names); left && left->size() < batch.size()) {
      written.error().kind = ErrorKind::kConflict;
    }
    return written;
  }

  Status ForgetStatistics(const Record& table, const Names& columns) override {
    for (const Column& column : table.columns) {
      if (!std::ranges::contains(columns, column.name)) continue;
      RC_TRY(Forgotten(session_.Write(
          {"delete_table_column_statistics",
           {Binary(database_), Binary(table.name), Binary(column.name), Binary("hive")},
           1})));
    }
    return {};
  }

  Status ForgetStatistics(const Record& table, std::span<const Record> batch,
                          const Names& columns) override {
    for (const Record& partition : batch | std::views::filter(LooksAnalysed)) {
      RC_ASSIGN(const std::string name, NameOf(table, partition.values));
      for (const Column& column : partition.columns) {
        if (!std::ranges::contains(columns, column.name)) continue;
        RC_TRY(Forgotten(session_.Write({"delete_partition_column_statistics",
                                         {Binary(database_), Binary(table.name), Binary(name),
                                          Binary(column.name), Binary("hive")},
                                         1})));
      }
    }
    return {};
  }

  // The metastore has no permission for statistics alone.
  Status TryForgetting(const Record&, const Record*) override { return {}; }

  Result<std::unique_ptr<Transactions>> OpenTransactions(const std::string& table) override {
    return hive::OpenTransactions(session_.server(), database_, table);
  }

  Status CreateTable(const Record& table) override {
    return Done(
        session_.Write({.name = "create_table_with_environment_context",
                        .arguments = {NewTableStruct(table, database_, session_.user()), Context()},
                        .already_exists = 1}));
  }

  Status AddPartitions(const Record& table, std::span<const Record> batch) override {
    Value list = thrift::List(Kind::kStruct);
    for (const Record& partition : batch) {
      list.items.push_back(NewPartitionStruct(partition, database_, table.name));
    }
    const Value request =
        StructOf({Binary(database_), Binary(table.name), std::move(list),
                  /*ifNotExists=*/thrift::Bool(true), /*needResult=*/thrift::Bool(false)});
    return Done(session_.Write(
        {.name = "add_partitions_req", .arguments = {request}, .already_exists = 2}));
  }

  Status DropTable(const Record& table) override {
    return DoneOrAbsent(
        session_.Write({"drop_table",
                        {Binary(database_), Binary(table.name), /*deleteData=*/thrift::Bool(false)},
                        1}));
  }

 private:
  // One table that is denied fails the request for all.
  void ReadTables(const Names& names, std::vector<Record>& tables) {
    auto reply =
        session_.Read({"get_table_objects_by_name_req",
                       {StructOf({Binary(database_), StringList(names), Capabilities()})}});
    if (reply) {
      for (const Value& table : (*reply)[1].items) tables.push_back(TableRecord(table));
      return;
    }
    for (const std::string& name : names) {
      auto table = ReadTable(name);
      tables.push_back(table.value_or(Record{{.name = name}}));
      if (!table) tables.back().unreadable = table.error().what;
    }
  }

  Result<std::vector<Record>> ReadNamed(const Record& table, std::span<const std::string> names) {
    RC_ASSIGN(Value found,
              session_.Read({"get_partitions_by_names",
                             {Binary(database_), Binary(table.name), StringList(names)},
                             2}));
    std::vector<Record> partitions;
    partitions.reserve(found.items.size());
    for (Value& partition : found.items)
      partitions.push_back(PartitionRecord(std::move(partition)));
    return partitions;
  }

  static Values KeyOf(const Record& table, Values values) {
    std::ranges::replace(values, kDefaultPartition, "");
    values.push_back(table.name);
    return values;
  }

  // Versions escape names in different ways, so only those that the server gave are used.
  Result<std::string> NameOf(const Record& table, const Values& values) const {
    const auto found = partition_names_.find(KeyOf(table, values));
    if (found != partition_names_.end()) return found->second;
    return FailAt(ErrorKind::kBadInput, "partition " + Join(values, "/"),
                  "the metastore lists it under a name that does not spell its values");
  }

  Session session_;
  std::string database_;
  std::map<Values, std::string> partition_names_;
  bool takes_conditions_ = true;
};

}  // namespace

std::unique_ptr<Service> OpenService(Server server, std::string database) {
  return std::make_unique<HiveService>(std::move(server), std::move(database));
}

}  // namespace recolumn::hive
