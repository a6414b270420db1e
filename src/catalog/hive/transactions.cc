#include "catalog/hive/transactions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <thread>

#include "base/path.h"
#include "base/text.h"
#include "catalog/hive/records.h"
#include "catalog/hive/session.h"
#include "schema/write_folder.h"

namespace recolumn::hive {
namespace {

using thrift::Binary;
using thrift::Value;

constexpr const char* kAgent = "recolumn";
constexpr std::chrono::milliseconds kHeartbeat(1000);
constexpr std::chrono::milliseconds kLockPoll(200);
// Values of the enumerations in hive_metastore.thrift.
constexpr int kExclusive = 3, kTableLevel = 2, kNoTransaction = 6, kAcquired = 1, kWaiting = 2;

// The ids that do not count as committed.
struct Pending {
  int64_t highest = 0;
  std::set<int64_t> open;
  std::set<int64_t> aborted;

  static Pending Of(const Value& highest, const Value& ids, const Value& aborted_bits) {
    Pending pending{highest.number};
    const std::string& bits = aborted_bits.bytes;
    for (size_t i = 0; i < ids.items.size(); ++i) {
      const bool is_aborted = i / 8 < bits.size() && (bits[i / 8] >> (i % 8) & 1) != 0;
      (is_aborted ? pending.aborted : pending.open).insert(ids.items[i].number);
    }
    return pending;
  }

  // As Hive writes a snapshot.
  std::string Text() const {
    return fmt::format("{}:{}:{}:{}", highest, open.empty() ? INT64_MAX : *open.begin(),
                       fmt::join(open, ","), fmt::join(aborted, ","));
  }
};

class HiveTransactions final : public Transactions {
 public:
  HiveTransactions(Server server, std::string database, std::string table)
      : session_(std::move(server)), database_(std::move(database)), table_(std::move(table)) {}

  ~HiveTransactions() override {
    heartbeat_ = {};
    // If this fails, the lock ends with the metastore's timeout, or with the next run.
    if (lock_) std::ignore = Unlock(*lock_);
  }

  Status RequireQuiet(std::span<const std::string> folders) override {
    RC_TRY(RequireNoCompaction());
    RC_ASSIGN(const Value all, session_.Read({"get_open_txns"}));
    const Pending transactions = Pending::Of(all[1], all[2], all[4]);
    const std::string name = database_ + '.' + table_;
    RC_ASSIGN(const Value valid,
              session_.Read({"get_valid_write_ids",
                             {StructOf({StringList({&name, 1}), Binary(transactions.Text())})}}));
    if (valid[1].items.empty())
      return Fail(ErrorKind::kStorage, "the metastore gives no write ids for this table");
    const Value& own = valid[1].items.front();
    const Pending writes = Pending::Of(own[2], own[3], own[5]);
    if (!writes.open.empty()) return OpenWrite(*writes.open.begin());
    for (const std::string& path : folders) {
      const auto folder = WriteFolder::Named(NameOf(path));
      if (!folder) continue;
      const int64_t compaction = folder->transaction.value_or(0);
      if (folder->last_write > writes.highest || transactions.open.contains(compaction))
        return OpenWrite(folder->last_write);
      const auto aborted = writes.aborted.lower_bound(folder->first_write);
      if (transactions.aborted.contains(compaction) ||
          (aborted != writes.aborted.end() && *aborted <= folder->last_write)) {
        return FailAt(ErrorKind::kRefused, path,
                      "this folder holds an aborted write, whose files may be cut off",
                      "have Hive compact the table, and wait for its cleaner");
      }
    }
    return {};
  }

  Status Lock(std::chrono::milliseconds wait, const Progress& progress) override {
    RC_ASSIGN(const std::vector<Value> held, Locks());
    for (const Value& lock : held) {
      if (lock[13].bytes == kAgent) RC_TRY(Unlock(lock[1].number));
    }
    const Value component = StructOf({thrift::I32(kExclusive), thrift::I32(kTableLevel),
                                      Binary(database_), Binary(table_)})
                                .Set(6, thrift::I32(kNoTransaction))
                                .Set(7, thrift::Bool(true));
    const Value request = StructOf({thrift::List(thrift::Kind::kStruct, {component})})
                              .Set(3, Binary(session_.user()))
                              .Set(4, Binary(kAgent))
                              .Set(5, Binary(kAgent));
    RC_ASSIGN(Value reply, session_.Write({"lock", {request}}).transform_error(AsFailure));
    lock_ = reply[1].number;
    for (const auto deadline = std::chrono::steady_clock::now() + wait;
         reply[2].number != kAcquired;) {
      if (reply[2].number != kWaiting || std::chrono::steady_clock::now() >= deadline) {
        return Fail(ErrorKind::kRefused,
                    "queries hold the table, so the metastore grants no exclusive lock",
                    "run again when they have ended, or wait longer with --lock-wait");
      }
      std::this_thread::sleep_for(kLockPoll);
      RC_TRY(progress.CheckCancelled());
      RC_ASSIGN(reply, session_.Read({"check_lock", {StructOf({thrift::I64(*lock_)})}}));
    }
    heartbeat_ = std::jthread([this](const std::stop_token& stop) { Beat(stop); });
    return {};
  }

  Status Confirm() override {
    const auto beaten = watch_.cancelled()
                            ? Fail(ErrorKind::kStorage, "a heartbeat failed")
                            : session_.Read({"heartbeat", {StructOf({thrift::I64(*lock_)})}});
    if (beaten) return {};
    watch_.Cancel();
    return Fail(ErrorKind::kStorage,
                "the metastore's lock on the table was lost, so publishing has stopped: " +
                    beaten.error().what);
  }

  Progress& watch() override { return watch_; }

 private:
  static Error AsFailure(Error error) {
    error.kind = ErrorKind::kStorage;
    return error;
  }

  static std::unexpected<Error> OpenWrite(int64_t id) {
    return Fail(ErrorKind::kRefused,
                fmt::format("a transaction is open on this table, with the write id {}", id),
                "wait for it to end; SHOW TRANSACTIONS lists it");
  }

  bool IsOurs(const Value& database, const Value& table) const {
    return EqualsIgnoringCase(database.bytes, database_) && EqualsIgnoringCase(table.bytes, table_);
  }

  Result<std::vector<Value>> Locks() {
    RC_ASSIGN(const Value shown,
              session_.Read({"show_locks", {StructOf({Binary(database_), Binary(table_)})}}));
    return shown[1].items;
  }

  Status Unlock(int64_t id) {
    const auto done = session_.Read({"unlock", {StructOf({thrift::I64(id)})}, 1});
    return done || done.error().kind == ErrorKind::kNotFound ? Status()
                                                             : std::unexpected(done.error());
  }

  // One that waits for its cleaner still has files to delete.
  Status RequireNoCompaction() {
    RC_ASSIGN(const Value shown, session_.Read({"show_compact", {Value()}}));
    for (const Value& compaction : shown[1].items) {
      const std::string& state = compaction[5].bytes;
      if (!IsOurs(compaction[1], compaction[2]) ||
          (state != "initiated" && state != "working" && state != "ready for cleaning"))
        continue;
      return Fail(ErrorKind::kRefused, fmt::format("a compaction of this table is {}", state),
                  "wait for it to end; SHOW COMPACTIONS lists it");
    }
    return {};
  }

  void Beat(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    while (!never.wait_for(lock, stop, kHeartbeat, [&] { return stop.stop_requested(); }) &&
           Confirm()) {
    }
  }

  Session session_;
  std::string database_;
  std::string table_;
  std::optional<int64_t> lock_;
  Progress watch_;
  std::jthread heartbeat_;
};

}  // namespace

std::unique_ptr<Transactions> OpenTransactions(Server server, std::string database,
                                               std::string table) {
  return std::make_unique<HiveTransactions>(std::move(server), std::move(database),
                                            std::move(table));
}

}  // namespace recolumn::hive
