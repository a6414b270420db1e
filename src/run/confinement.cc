#include "run/confinement.h"

#include <algorithm>
#include <set>

#include "base/path.h"
#include "run/catalog_change.h"

namespace recolumn {
namespace {

Status CheckPlaces(Storage& storage, const std::set<std::string>& places, const std::string& root,
                   std::span<const std::string> other_locations) {
  for (const std::string& place : places) {
    const auto holds = [&](const std::string& location) { return IsWithin(place, location); };
    if (!holds(root) && std::ranges::none_of(other_locations, holds)) {
      return FailAt(
          ErrorKind::kRefused, place,
          "the journal leads to files here, and this is no location of the table",
          "name the table by its catalog, and register any partition again that was here");
    }
    if (SchemeOf(place).empty()) RC_TRY(RefuseLink(storage, place));
  }
  return {};
}

bool LooksForFiles(const Journal& journal) {
  const Recipe& recipe = journal.recipe;
  if (recipe.kind == Recipe::Kind::kCompact) return !journal.is_staged;
  // A copy only reads what it finds.
  return journal.source.empty() && recipe.IsOneForOne() &&
         recipe.kind != Recipe::Kind::kCatalogOnly;
}

}  // namespace

Status RefuseLink(Storage& storage, const std::string& folder) {
  RC_ASSIGN(const std::string real, storage.Resolve(folder));
  if (real == folder) return {};
  return FailAt(ErrorKind::kRefused, folder, "a symbolic link now leads from here to " + real,
                "put the folder itself back");
}

Status CheckConfined(Storage& storage, const RunFolder& run,
                     std::span<const std::string> other_locations) {
  // A copy repeats these paths below its own folder.
  for (const std::string& other : run.journal.other_locations) {
    if (('/' + other + '/').contains("/../"))
      return FailAt(ErrorKind::kRefused, other,
                    "the journal names a partition by a path with \"..\"",
                    "restore the journal from a backup");
  }
  std::set<std::string> places = {run.Target()};
  for (const JournalEntry& entry : run.journal.files) {
    for (const std::string* path : {&entry.before.path, &entry.after.path}) {
      if (!path->empty()) places.emplace(ParentOf(run.InTable(*path)));
    }
  }
  return CheckPlaces(storage, places, run.root, other_locations);
}

Status CheckReach(Storage& storage, const RunFolder& run, const Catalog* named,
                  std::span<const std::string> other_locations) {
  if (!LooksForFiles(run.journal)) return {};
  RC_ASSIGN(const CatalogChange change, CatalogChange::Of(storage, run));
  if (change.catalog && named != nullptr && change.catalog->address() == named->address())
    return {};
  std::set<std::string> places(std::from_range, run.journal.other_locations);
  if (change.catalog) {
    const auto table = change.catalog->Read();
    if (table) {
      places = {table->location};
      places.insert_range(table->other_locations);
    } else if (table.error().kind != ErrorKind::kNotFound) {
      return std::unexpected(table.error());
    }
  }
  return CheckPlaces(storage, places, run.root, other_locations);
}

Status CheckOwnCatalog(Storage& storage, const RunFolder& run, const Catalog* named,
                       const std::string& named_root) {
  RC_ASSIGN(const CatalogChange change, CatalogChange::Of(storage, run));
  if (!change.catalog || (named != nullptr && change.catalog->address() == named->address()))
    return {};
  const auto table = change.catalog->Read();
  // A run that registers a new table replaces nothing.
  if (!table && table.error().kind == ErrorKind::kNotFound) return {};
  RC_TRY(table);
  if (IsWithin(table->location, run.root) || IsWithin(table->location, named_root)) return {};
  return FailAt(ErrorKind::kRefused, table->location,
                "the journal leads to " + change.edit.address + ", which defines a table here",
                "if that is the table you mean, name it by that definition");
}

}  // namespace recolumn
