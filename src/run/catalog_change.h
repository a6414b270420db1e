// A run's edit of its catalog.
#pragma once

#include <memory>

#include "catalog/catalog.h"
#include "journal/run_folder.h"

namespace recolumn {

/// An edit as the journal keeps it, so that a table and its .sql file can move together.
CatalogEdit ForJournal(CatalogEdit edit, const std::string& root);

/// Of a run that has a catalog.
std::string CatalogAddressOf(const RunFolder& run);

struct CatalogChange {
  std::shared_ptr<Catalog> catalog;  // Null if the table has none.
  CatalogEdit edit;

  static Result<CatalogChange> Of(Storage& storage, const RunFolder& run);

  bool Changes() const { return edit.before != edit.after; }
  CatalogChange Reversed() const { return {catalog, edit.Reversed()}; }
  Status Check() const { return Changes() ? catalog->CanApply(edit) : Status(); }
  Status Apply() const { return Changes() ? catalog->Apply(edit) : Status(); }
};

/// Changes nothing, and lets a run fence the table.
Result<CatalogEdit> NoEdit(Catalog& catalog);

/// Gives a table that existed the partitions that an ingest has added to it. Safe to repeat.
Status RegisterPartitions(const RunFolder& run, const CatalogChange& change);

}  // namespace recolumn
