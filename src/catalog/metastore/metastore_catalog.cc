#include "catalog/metastore/metastore_catalog.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "catalog/metastore/copying.h"
#include "catalog/metastore/definition.h"
#include "catalog/metastore/facts.h"
#include "catalog/metastore/fence.h"
#include "catalog/metastore/planning.h"
#include "catalog/metastore/writing.h"
#include "catalog/projection.h"
#include "schema/catalog_limits.h"
#include "schema/ddl.h"

namespace recolumn::metastore {
namespace {

constexpr size_t kLongestLocation = 2056;
constexpr size_t kLongestName = 255;

Status CheckLocation(const std::string& location) {
  if (location.size() <= kLongestLocation) return {};
  return Fail(ErrorKind::kRefused,
              fmt::format("a catalog holds locations of at most {} characters, and {} is longer",
                          WithCommas(kLongestLocation), location));
}

class MetastoreCatalog final : public Catalog {
 public:
  MetastoreCatalog(Storage& storage, std::unique_ptr<Service> service, std::string table)
      : storage_(storage),
        service_(std::move(service)),
        name_(std::move(table)),
        address_(service_->AddressOf(name_)) {}

  const std::string& address() const override { return address_; }
  bool lists_partitions() const override { return true; }

  Result<TableDefinition> Read() override {
    RC_ASSIGN(Record table, Here(service_->ReadTable(name_)));
    return Here(ReadDefinition(storage_, *service_, std::move(table)));
  }

  Result<std::vector<Field>> MisspelledColumns() override {
    RC_ASSIGN(const Record table, Here(ReadUnfenced()));
    std::vector<Column> misspelled = table.columns;
    std::erase_if(misspelled, [](const Column& column) { return !HasStraySpaces(column); });
    return TypeOfColumns(misspelled).children;
  }

  Status CanCreate(const TableDefinition& definition) override {
    if (definition.columns.children.empty()) {
      return FailAt(ErrorKind::kRefused, address_, "the table would have no column");
    }
    for (const Field& column : definition.columns.children) RC_TRY(CheckDeclarable(column));
    RC_TRY(CheckLocation(definition.location));
    for (const Partition& partition : definition.partitions) {
      RC_TRY(CheckLocation(partition.location));
    }
    return Here(RequireFreeName());
  }

  Status Create(const TableDefinition& definition) override {
    RC_TRY(CanCreate(definition));
    Record table = NewTable(definition, service_->traits());
    table.name = name_;
    RC_TRY(Here(CreateTable(storage_, *service_, table)));
    return AddPartitions(definition.partitions).transform_error([](Error error) {
      error.state = "the table was created, and may lack some of its partitions";
      error.next += error.next.empty() ? "run crawl again" : "; then run crawl again";
      return error;
    });
  }

  Result<CatalogEdit> Plan(std::span<const Edit> edits) override {
    return edits.empty() ? PlanCure({}) : Here(PlanEdit({.edits = edits}));
  }

  Result<CatalogEdit> PlanCure(const CureScope& scope) override {
    return Here(PlanEdit({.cure = &scope}));
  }

  Result<CatalogEdit> PlanMove(std::span<const Edit> edits, const std::string& location) override {
    RC_TRY(CheckLocation(location));
    return Here(PlanEdit({.edits = edits, .move_to = location}));
  }

  Result<CatalogEdit> PlanCopy(Catalog& source, std::span<const Edit> edits,
                               const std::string& location) override {
    RC_TRY(CheckLocation(location));
    RC_TRY(Here(RequireFreeName()));
    RC_ASSIGN(
        const TablePatch patch,
        At(source.address(), PlanCopyPatch(storage_, service_->traits(), source, edits, location)));
    return EditOf(patch, address_);
  }

  Status CanApply(const CatalogEdit& edit) override {
    RC_ASSIGN(const TablePatch patch, Here(PatchOf(edit)));
    if (patch.removes_copy) return {};
    if (patch.IsCopy()) {
      const auto existing = service_->ReadTable(name_);
      if (existing && LiesAt(storage_, *existing, patch.copy_location)) return {};
      RC_TRY(CopiedTable(storage_, service_->traits(), name_, patch));
      return Here(RequireFreeName());
    }
    RC_ASSIGN(const Record table, Here(ReadUnfenced()));
    Record changed = table;
    RC_TRY(Here(ApplyPatch(storage_, patch.table, changed)));
    return Here(service_->CanSwitchColumns(table.columns, changed.columns));
  }

  Status Apply(const CatalogEdit& edit) override {
    RC_ASSIGN(const TablePatch patch, Here(PatchOf(edit)));
    if (patch.removes_copy) return Here(RemoveCopy(storage_, *service_, name_, patch));
    if (patch.IsCopy()) return Here(CreateCopy(storage_, *service_, name_, patch));
    // The table goes first, so that writers make their new partitions after its new pattern.
    Record written;
    const auto rewrite = [&](Record& table) -> Status {
      const std::string fence = TakeFence(table);
      RC_TRY(ApplyPatch(storage_, patch.table, table));
      if (!fence.empty()) PutFence(table, fence, service_->traits().fences_with_column);
      written = table;
      return {};
    };
    const Names stale = ChangedColumns(patch.table.before.columns, patch.table.after.columns);
    RC_TRY(Here(RewriteTable(*service_, name_, rewrite, stale)));
    if (!patch.ChangesPartitions()) return {};
    return Here(PatchPartitions(storage_, *service_, written, patch));
  }

  Result<std::vector<Partition>> MissingPartitions(std::span<const Partition> found) override {
    RC_ASSIGN(const TableDefinition table, Read());
    if (IsProjected(table)) return {};
    std::set<std::vector<std::optional<std::string>>> known;
    std::set<std::string_view> taken;
    for (const Partition& partition : table.partitions) {
      known.insert(partition.values);
      taken.insert(partition.location);
    }
    std::vector<Partition> missing;
    for (const Partition& partition : found) {
      // A folder that is registered under other values would have its rows counted twice.
      if (taken.contains(partition.location) || !known.insert(partition.values).second) continue;
      RC_TRY(CheckLocation(partition.location));
      missing.push_back(partition);
    }
    return missing;
  }

  Status AddPartitions(std::span<const Partition> partitions) override {
    if (partitions.empty()) return {};
    RC_ASSIGN(const Record table, Here(ReadUnfenced()));
    std::vector<Record> records;
    for (const Partition& partition : partitions) {
      records.push_back(NewPartition(table, partition, service_->traits()));
    }
    return Here(metastore::AddPartitions(*service_, table, records));
  }

  Result<CatalogFacts> Facts() override {
    RC_ASSIGN(const Record table, Here(service_->ReadTable(name_)));
    RC_ASSIGN(const TableDefinition definition, Here(ReadDefinition(storage_, *service_, table)));
    return Here(GatherFacts(storage_, *service_, table, definition));
  }

  Result<std::unique_ptr<Transactions>> OpenTransactions() override {
    return service_->OpenTransactions(name_);
  }

  Status TryWriting(const CatalogEdit& edit) override {
    RC_ASSIGN(const TablePatch patch, Here(PatchOf(edit)));
    return patch.IsCopy() ? Status() : Here(TryWrites(*service_, name_, patch));
  }

  Status RaiseFence(const CatalogEdit& edit, const std::string& message) override {
    RC_ASSIGN(const TablePatch patch, Here(PatchOf(edit)));
    if (patch.IsCopy()) return {};
    return Here(RewriteTable(*service_, name_, [&](Record& table) {
      PutFence(table, message, service_->traits().fences_with_column);
      return Status();
    }));
  }

  Status LiftFence(const CatalogEdit& edit) override {
    RC_ASSIGN(const TablePatch patch, Here(PatchOf(edit)));
    if (patch.IsCopy()) return {};
    Record written;
    const auto rewrite = [&](Record& table) {
      TakeFence(table);
      written = table;
      return Status();
    };
    RC_TRY(Here(RewriteTable(*service_, name_, rewrite)));
    if (!service_->traits().fences_with_column) return {};
    // A partition that was made meanwhile has the fence's column too.
    return Here(PatchPartitions(storage_, *service_, written, {}));
  }

  Result<std::string> Describe(const CatalogEdit& edit) override {
    RC_ASSIGN(const TablePatch patch, Here(PatchOf(edit)));
    if (patch.removes_copy || (patch.table.IsEmpty() && !patch.IsCopy())) return "";
    RC_ASSIGN(Record table, patch.IsCopy() ? CopiedTable(storage_, service_->traits(), name_, patch)
                                           : Here(ReadUnfenced()));
    RC_TRY(Here(ApplyPatch(storage_, patch.table, table)));
    RC_ASSIGN(TableDefinition definition, Here(DefinitionOf(table)));
    definition.database = service_->database();
    // Parameters may hold secrets, so only the names of those that changed are shown.
    Names changed;
    for (const auto& [key, value] : patch.table.after.parameters) {
      if (!IsColumnStatistic(key)) changed.push_back(Printable(key));
    }
    std::string text = "-- The new definition, for Terraform, dbt or wherever else it is kept:\n";
    text += TableDdl(definition);
    if (!definition.bucket_columns.empty()) {
      text +=
          fmt::format("-- Bucket columns: {}\n", Printable(Join(definition.bucket_columns, ", ")));
    }
    if (!changed.empty()) text += fmt::format("-- Changed parameters: {}\n", Join(changed, ", "));
    return text;
  }

 private:
  template <typename T>
  Result<T> Here(Result<T> result) const {
    if (!result) {
      std::string& where = result.error().where;
      if (where.empty()) where = address_;
      if (where.starts_with("partition ") || where.starts_with("column ")) {
        where = fmt::format("{}, {}", address_, where);
      }
    }
    return result;
  }

  Result<Record> ReadUnfenced() {
    RC_ASSIGN(Record table, service_->ReadTable(name_));
    TakeFence(table);
    return table;
  }

  Result<CatalogEdit> PlanEdit(const Intent& intent) {
    RC_ASSIGN(const Record table, ReadUnfenced());
    RC_ASSIGN(const TablePatch patch, PlanPatch(storage_, *service_, table, intent));
    if (!table.unchangeable.empty() && (!patch.table.IsEmpty() || patch.ChangesPartitions())) {
      return Fail(ErrorKind::kRefused, table.unchangeable, "change the table where it is defined");
    }
    return EditOf(patch, address_);
  }

  Status RequireFreeName() {
    const auto existing = service_->ReadTable(name_);
    if (existing) return Fail(ErrorKind::kRefused, "this table exists already");
    if (existing.error().kind != ErrorKind::kNotFound) return std::unexpected(existing.error());
    if (!FitsInTypeString(name_) || name_.size() > kLongestName) {
      return Fail(ErrorKind::kUsage, fmt::format("engines take no table named \"{}\"", name_),
                  "use up to 255 letters, digits and underscores");
    }
    return service_->FindDatabase();
  }

  Storage& storage_;
  std::unique_ptr<Service> service_;
  std::string name_;
  std::string address_;
};

}  // namespace

std::unique_ptr<Catalog> OpenMetastoreCatalog(Storage& storage, std::unique_ptr<Service> service,
                                              std::string table) {
  return std::make_unique<MetastoreCatalog>(storage, std::move(service), std::move(table));
}

}  // namespace recolumn::metastore
