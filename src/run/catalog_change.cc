#include "run/catalog_change.h"

#include <filesystem>
#include <map>
#include <ranges>

#include "base/path.h"
#include "schema/partition_path.h"

namespace recolumn {

CatalogEdit ForJournal(CatalogEdit edit, const std::string& root) {
  if (edit.address.starts_with('/') && root.starts_with('/')) {
    edit.address = std::filesystem::path(edit.address).lexically_relative(root);
  }
  return edit;
}

std::string CatalogAddressOf(const RunFolder& run) {
  const std::string& address = run.journal.catalog->address;
  if (!SchemeOf(address).empty()) return address;
  return (std::filesystem::path(run.root) / address).lexically_normal();
}

Result<CatalogChange> CatalogChange::Of(Storage& storage, const RunFolder& run) {
  if (!run.journal.catalog) return CatalogChange();
  CatalogChange change{.edit = *run.journal.catalog};
  const std::string& address = change.edit.address = CatalogAddressOf(run);
  RC_ASSIGN(change.catalog, OpenCatalog(storage, address));
  if (change.catalog) return change;
  return FailAt(ErrorKind::kNotFound, address, "the definition that this run changes is not there",
                "put it back");
}

Result<CatalogEdit> NoEdit(Catalog& catalog) {
  RC_ASSIGN(CatalogEdit edit,
            catalog.PlanCure({.covers = [](const std::string&) { return false; }}));
  edit.after = edit.before;
  return edit;
}

Status RegisterPartitions(const RunFolder& run, const CatalogChange& change) {
  const Recipe& recipe = run.journal.recipe;
  if (recipe.kind != Recipe::Kind::kIngest || recipe.partition_keys.empty() || !change.catalog ||
      change.Changes())
    return {};
  std::map<std::string, Partition> found;
  for (const JournalEntry& entry : run.journal.files) {
    Partition partition{.location = std::string(ParentOf(run.InTable(entry.after.path)))};
    for (PartitionPart& part : ParsePartitionPath(ParentOf(entry.after.path)))
      partition.values.push_back(std::move(part.value));
    if (partition.values.size() == recipe.partition_keys.size())
      found.emplace(partition.location, partition);
  }
  RC_ASSIGN(const auto missing, change.catalog->MissingPartitions(
                                    std::ranges::to<std::vector>(found | std::views::values)));
  return change.catalog->AddPartitions(missing);
}

}  // namespace recolumn
