// The calls of a metastore, for one database.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "catalog/metastore/record.h"
#include "catalog/transactions.h"

namespace recolumn::metastore {

struct Traits {
  std::string s3_scheme;  // The one that this catalog's engines know.
  size_t batch_size = 0;  // Of partitions in one write.
  size_t page_size = 0;   // Of partitions in one read.
  int threads = 1;        // Calls that may be under way at once.
  /// Athena reads this catalog, and no parameter is known to stop it.
  bool fences_with_column = false;
};

/// Reads are retried. A write gives kConflict if it lost to another writer, failed in passing or
/// got no reply: the caller then reads again and decides anew. Up to `threads` may call.
class Service {
 public:
  /// Calls do not overlap, and no partition comes twice.
  using PageVisitor = std::function<Status(std::vector<Record>& page)>;
  enum class Detail { kWhole, kLocations };

  virtual ~Service() = default;

  virtual const Traits& traits() const = 0;
  virtual const std::string& database() const = 0;
  /// What OpenCatalog takes for a table of this database.
  virtual std::string AddressOf(const std::string& table) const = 0;

  /// kNotFound if there is no such database.
  virtual Status FindDatabase() = 0;
  virtual Result<std::vector<Record>> ListTables() = 0;
  virtual Result<Record> ReadTable(const std::string& name) = 0;
  virtual Status ListPartitions(const Record& table, Detail detail, const PageVisitor& visit) = 0;
  /// One batch of those that were listed. Any that have gone since are left out.
  virtual Result<std::vector<Record>> ReadPartitions(const Record& table,
                                                     std::span<const Values> batch) = 0;

  /// Refuses if the server would refuse to go from either list of a table's columns to the other.
  virtual Status CanSwitchColumns(std::span<const Column> a, std::span<const Column> b) = 0;
  /// `table` comes from ReadTable. With `keep_version`, the service may archive what it replaces.
  virtual Status UpdateTable(const Record& table, bool keep_version) = 0;
  virtual Status UpdatePartitions(const Record& table, std::span<const Record> batch) = 0;

  /// Deletes the statistics that are kept apart for these columns: the table's, or the partitions'.
  virtual Status ForgetStatistics(const Record& table, const Names& columns) = 0;
  virtual Status ForgetStatistics(const Record& table, std::span<const Record> batch,
                                  const Names& columns) = 0;
  /// Fails if ForgetStatistics would not be permitted. `partition` may be null.
  virtual Status TryForgetting(const Record& table, const Record* partition) = 0;

  virtual Result<std::unique_ptr<Transactions>> OpenTransactions(const std::string& /*table*/) {
    return NoMetastoreToAsk();
  }

  virtual Status CreateTable(const Record& table) = 0;
  /// Partitions that exist stay as they are.
  virtual Status AddPartitions(const Record& table, std::span<const Record> batch) = 0;
  /// Removes no file.
  virtual Status DropTable(const Record& table) = 0;
};

/// Repeats `attempt`, with pauses, while it gives kConflict, and gives kStorage in the end.
Status UntilSettled(const std::function<Status()>& attempt);

/// Whether the parameters show that an engine has gathered statistics.
bool LooksAnalysed(const Record& record);

}  // namespace recolumn::metastore
