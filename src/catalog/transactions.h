// What a metastore knows of one transactional table, and its lock on it.
#pragma once

#include <chrono>
#include <span>
#include <string>

#include "base/progress.h"

namespace recolumn {

class Transactions {
 public:
  /// Gives up the lock.
  virtual ~Transactions() = default;

  /// Refuses while the table has a compaction or an open transaction, or one of the `folders` holds
  /// an aborted write.
  virtual Status RequireQuiet(std::span<const std::string> folders) = 0;

  /// Takes the exclusive lock, and keeps it alive. Refuses if others hold on for longer than
  /// `wait`. The caller holds the table's run lock, so any that an earlier run left is taken over.
  virtual Status Lock(std::chrono::milliseconds wait, const Progress& progress) = 0;

  /// Asks whether the lock is still ours. Once it has failed, it always does.
  virtual Status Confirm() = 0;

  /// Cancelled as soon as a heartbeat fails.
  virtual Progress& watch() = 0;
};

inline std::unexpected<Error> NoMetastoreToAsk() {
  return Fail(ErrorKind::kRefused,
              "the files belong to Hive's transactions, and only the table's metastore can lock "
              "them and tell which are committed",
              "name the table by its hive:// address, or write a changed copy with --out");
}

}  // namespace recolumn
