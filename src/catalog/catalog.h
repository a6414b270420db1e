// Where a table's definition lives.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "catalog/transactions.h"
#include "model/catalog_edit.h"
#include "schema/change.h"
#include "schema/table_definition.h"
#include "storage/storage.h"

namespace recolumn {

/// What a change of this table in place would mean to others.
struct CatalogFacts {
  std::vector<std::string> fenced_readers;  // Engines that the fence stops. Empty if there is none.
  std::vector<std::string> unfenced_readers;  // Those that it may not stop, each with the reason.
  std::vector<std::string> views;             // Of the same database, that mention the table.
  std::vector<std::string> notes;
  int64_t requests = 0;  // That applying an edit takes.
};

/// The part of a table whose files a repair brings to the declared columns.
struct CureScope {
  std::function<bool(const std::string& location)> covers;  // Of a partition. Empty for all.
  std::vector<FieldPath> columns;                           // Empty for all.
};

class Catalog {
 public:
  virtual ~Catalog() = default;

  /// What OpenCatalog takes, from any working directory.
  virtual const std::string& address() const = 0;

  /// The location is absolute. kNotFound if there is no such table.
  virtual Result<TableDefinition> Read() = 0;

  /// Whether engines read only the partitions that are registered, whatever the folders' names.
  virtual bool lists_partitions() const { return false; }

  /// The columns whose type strings have spaces, as in "decimal(10, 2)", where engines see those.
  virtual Result<std::vector<Field>> MisspelledColumns() { return {}; }

  /// Refuses if the table exists, or the catalog cannot hold the definition. Writes nothing.
  virtual Status CanCreate(const TableDefinition& definition) = 0;
  virtual Status Create(const TableDefinition& definition) = 0;

  /// Works out, without writing, how the edits change the columns and every copy of them: Spark's
  /// schema, bucket and sort lists, statistics. Edits of fields that are not declared are skipped.
  /// With no edits, only a stale Spark schema is brought up to date. Refuses a result that the
  /// catalog cannot hold or an engine cannot parse. If nothing changes, the two states are equal.
  virtual Result<CatalogEdit> Plan(std::span<const Edit> edits) = 0;

  /// Plan with no edits, which also gives partitions their table's columns, within `scope` only.
  virtual Result<CatalogEdit> PlanCure(const CureScope& /*scope*/) { return Plan({}); }

  /// Refuses if the fields that the edit changes are in neither of its two states.
  virtual Status CanApply(const CatalogEdit& edit) = 0;

  /// Changes only the edit's own fields, durably: the table's in one step, and then each
  /// partition's. Safe to repeat.
  virtual Status Apply(const CatalogEdit& edit) = 0;

  /// Those of `found` that the catalog does not know, and would not find by itself.
  virtual Result<std::vector<Partition>> MissingPartitions(std::span<const Partition> found) = 0;
  virtual Status AddPartitions(std::span<const Partition> partitions) = 0;

  /// Plan, and the table moves to `location` too, with every path that leads into the old one.
  virtual Result<CatalogEdit> PlanMove(std::span<const Edit> /*edits*/,
                                       const std::string& /*location*/) {
    return Fail(ErrorKind::kUsage, "this catalog cannot move a table");
  }
  /// An edit that creates this table, which must not exist, as `source` would be after PlanMove,
  /// with its partitions. Reversed, it removes the definition and no file.
  virtual Result<CatalogEdit> PlanCopy(Catalog& /*source*/, std::span<const Edit> /*edits*/,
                                       const std::string& /*location*/) {
    return Fail(ErrorKind::kUsage, "this catalog cannot register a copy");
  }

  /// Refuses a table whose files must not change in place: one that Lake Formation governs, or
  /// whose files another table of the database covers too.
  virtual Result<CatalogFacts> Facts() { return CatalogFacts(); }

  /// For a transactional table. Refuses unless the catalog is the metastore that keeps them.
  virtual Result<std::unique_ptr<Transactions>> OpenTransactions() { return NoMetastoreToAsk(); }

  /// Proves, by writes that change nothing, that the fence and the edit will be permitted.
  virtual Status TryWriting(const CatalogEdit& /*edit*/) { return {}; }

  /// Makes engines refuse the table, showing `message` where they can. The fence stays through
  /// Apply, in either direction, and through a crash. Both calls are safe to repeat, and take the
  /// edit whether or not it has been applied, and even if its two states are equal.
  virtual Status RaiseFence(const CatalogEdit& /*edit*/, const std::string& /*message*/) {
    return {};
  }
  virtual Status LiftFence(const CatalogEdit& /*edit*/) { return {}; }

  /// For the summary: the definition after the edit, or what else the user has to carry elsewhere.
  virtual Result<std::string> Describe(const CatalogEdit& /*edit*/) { return ""; }
};

/// Null if `table` names a location and no catalog. The table need not exist yet.
Result<std::unique_ptr<Catalog>> OpenCatalog(Storage& storage, const std::string& table);

/// The addresses of a database's tables and views, if `name` is a database's address.
Result<std::optional<std::vector<std::string>>> ListDatabase(const std::string& name);

/// The resolved path that a location names: a path or a file: URI. A relative one starts at `base`,
/// or at the working directory if that is empty. Other URIs are refused.
Result<std::string> ResolveLocation(Storage& storage, std::string_view location,
                                    std::string_view base = {});

}  // namespace recolumn
