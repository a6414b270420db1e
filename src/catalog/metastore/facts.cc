#include "catalog/metastore/facts.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "base/path.h"
#include "base/text.h"
#include "base/worker_pool.h"
#include "catalog/metastore/definition.h"
#include "catalog/metastore/fence.h"
#include "catalog/projection.h"

namespace recolumn::metastore {
namespace {

bool IsNameCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

// Trino and Athena keep a view as Base64 inside a comment.
std::string SqlOf(const Record& view) {
  constexpr std::string_view kMark = "View: ";
  const std::string_view text = view.view_text;
  const size_t mark = text.find(kMark);
  if (!text.starts_with("/* Presto ") || mark == std::string_view::npos) return view.view_text;
  const std::string_view encoded = text.substr(mark + kMark.size());
  std::string json;
  if (!absl::Base64Unescape(encoded.substr(0, encoded.find(' ')), &json)) return view.view_text;
  // A name may follow a line break, which JSON spells with a letter.
  for (size_t i = 0; (i = json.find('\\', i)) != std::string::npos;) json.replace(i, 2, " ");
  return json;
}

bool Mentions(const Record& view, const std::string& table) {
  const std::string sql = ' ' + LowerCase(SqlOf(view)) + ' ';
  for (size_t at = sql.find(table); at != std::string::npos; at = sql.find(table, at + 1)) {
    if (!IsNameCharacter(sql[at - 1]) && !IsNameCharacter(sql[at + table.size()])) return true;
  }
  return false;
}

// The folders that hold a table's files.
class Ground {
 public:
  explicit Ground(const TableDefinition& table) : folders_(std::from_range, table.other_locations) {
    folders_.insert(table.location);
  }

  bool Holds(std::string_view path) const {
    for (; !folders_.contains(path); path = ParentOf(path)) {
      if (path.empty() || IsTop(path)) return false;
    }
    return true;
  }

  bool Overlaps(const std::string& path) const {
    const auto below = folders_.lower_bound(path.ends_with('/') ? path : path + '/');
    return Holds(path) || (below != folders_.end() && IsWithin(*below, path));
  }

 private:
  std::set<std::string, std::less<>> folders_;
};

// A place where `other` has files of `ground`, or nothing.
Result<std::string> SharedPlace(Storage& storage, Service& service, const Ground& ground,
                                Record other) {
  TakeFence(other);
  // Its columns do not matter here, and may be unreadable.
  TableDefinition table{.location = other.location,
                        .partition_keys = TypeOfColumns(other.partition_keys).children,
                        .parameters = other.parameters,
                        .serde_parameters = other.serde_parameters};
  std::ignore = AdoptSparkParameters(table);
  table.location = ResolveStored(storage, table.location).value_or("");
  const bool has_root = !table.location.empty();
  if (has_root && ground.Holds(table.location)) return table.location;
  const std::string pattern = IsProjected(table) ? LocationTemplateOf(table) : "";
  // Only its partitions' folders count for a table that lists them.
  const bool reads_all = other.partition_keys.empty() || (IsProjected(table) && pattern.empty());
  if (reads_all) return has_root && ground.Overlaps(table.location) ? table.location : "";

  if (const auto root = ResolveStored(storage, TemplateRoot(pattern));
      root && ground.Overlaps(*root)) {
    RC_ASSIGN(const std::vector<Partition> projected, ProjectedPartitions(storage, table));
    for (const Partition& partition : projected) {
      if (ground.Overlaps(partition.location)) return partition.location;
    }
  }
  std::string shared;
  const auto search = [&](std::vector<Record>& page) -> Status {
    for (const Record& partition : page) {
      const auto location = ResolveStored(storage, partition.location);
      if (location && ground.Overlaps(*location)) shared = *location;
    }
    return {};
  };
  RC_TRY(service.ListPartitions(other, Service::Detail::kLocations, search));
  return shared;
}

Status RefuseSharedFiles(Storage& storage, Service& service, const TableDefinition& table,
                         std::span<const Record> others, CatalogFacts& facts) {
  const Ground ground(table);
  std::vector<Result<std::string>> places(others.size());
  WorkerPool pool(service.traits().threads);
  const auto search = [&](size_t i) {
    const Record& other = others[i];
    if (other.IsView() || other.name == table.name) return Status();
    places[i] = other.unreadable.empty() ? SharedPlace(storage, service, ground, other)
                                         : Fail(ErrorKind::kStorage, other.unreadable);
    return Status();
  };
  RC_TRY(pool.ForEach(others.size(), search));
  for (size_t i = 0; i < others.size(); ++i) {
    const std::string& name = others[i].name;
    if (!places[i] && places[i].error().kind != ErrorKind::kNotFound) {
      facts.notes.push_back(fmt::format("whether the table {} covers the same files is unknown: {}",
                                        name, places[i].error().what));
    } else if (places[i] && !places[i]->empty()) {
      return Fail(ErrorKind::kRefused,
                  fmt::format("the table {}.{} covers files of this one, at {}, and would misread "
                              "them after a change",
                              table.database, name, *places[i]),
                  "drop or move that table first, or write a changed copy with --out");
    }
  }
  return {};
}

void NameReaders(const Traits& traits, CatalogFacts& facts) {
  facts.fenced_readers = {"Trino", "Spark", "Hive"};
  facts.unfenced_readers = {"Spark sessions that have the table cached, which do not ask again",

                            "whatever reads the files by their paths"};
  if (!traits.fences_with_column) return;
  facts.fenced_readers.emplace_back("Athena (by its documentation)");
  facts.notes.emplace_back(
      "Firehose takes its columns from Glue too, so its deliveries may fail while the fence "
      "stands");
}

// Two listings, and for each batch two reads, a look at statistics and a write.
int64_t RequestsFor(const Traits& traits, size_t partitions) {
  const auto pieces = [&](size_t size) { return (partitions + size - 1) / size; };
  return static_cast<int64_t>(4 + 2 * pieces(traits.page_size) + 4 * pieces(traits.batch_size));
}

}  // namespace

Result<CatalogFacts> GatherFacts(Storage& storage, Service& service, const Record& table,
                                 const TableDefinition& definition) {
  if (table.governed) {
    return Fail(ErrorKind::kRefused,
                "Lake Formation governs this table: it may hide columns, and its grants go by name",
                "write a changed copy with --out and --as, and grant access to that");
  }
  CatalogFacts facts{.requests = RequestsFor(service.traits(), definition.partitions.size())};
  NameReaders(service.traits(), facts);
  RC_ASSIGN(const std::vector<Record> others, service.ListTables());
  for (const Record& other : others) {
    if (other.IsView() && Mentions(other, table.name)) facts.views.push_back(other.name);
  }
  RC_TRY(RefuseSharedFiles(storage, service, definition, others, facts));
  return facts;
}

}  // namespace recolumn::metastore
