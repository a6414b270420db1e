#include "catalog/metastore/writing.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/path.h"
#include "base/text.h"
#include "base/worker_pool.h"
#include "catalog/metastore/definition.h"
#include "catalog/metastore/fence.h"
#include "storage/folders.h"

namespace recolumn::metastore {
namespace {

// Writers may add partitions in the old form for as long as they run.
constexpr int kMostRounds = 5;
constexpr int kListingThreads = 16;

template <typename T>
Status InBatches(const Traits& traits, std::span<const T> items,
                 const std::function<Status(std::span<const T>)>& attempt) {
  WorkerPool pool(traits.threads);
  const size_t size = traits.batch_size;
  return pool.ForEach((items.size() + size - 1) / size, [&](size_t index) {
    const auto batch = items.subspan(index * size, std::min(size, items.size() - index * size));
    return UntilSettled([&] { return attempt(batch); });
  });
}

Result<bool> HoldsData(Storage& storage, const std::string& location) {
  RC_ASSIGN(const std::string folder, ResolveStored(storage, location));
  RC_ASSIGN(const std::vector<PathInfo> entries, ListIfThere(storage, folder));
  return std::ranges::any_of(entries, [](const PathInfo& entry) {
    const std::string_view name = NameOf(entry.path);
    return !name.starts_with('_') && !name.starts_with('.');
  });
}

class PartitionWriter {
 public:
  PartitionWriter(Storage& storage, Service& service, const Record& table, const TablePatch& patch)
      : storage_(storage), service_(service), table_(table), patch_(patch) {}

  Result<std::vector<Values>> FindPending() const {
    std::vector<Values> pending;
    WorkerPool pool(patch_.usual.before.location.empty() ? 1 : kListingThreads);
    const auto collect = [&](std::vector<Record>& page) -> Status {
      std::vector<char> is_pending(page.size());
      const auto decide = [&](size_t i) -> Status {
        const std::string old_location = page[i].location;
        if (!Change(page[i])) return {};
        RC_ASSIGN(const bool strands, WouldStrand(old_location, page[i].location));
        is_pending[i] = static_cast<char>(!strands);
        return {};
      };
      RC_TRY(pool.ForEach(page.size(), decide));
      for (size_t i = 0; i < page.size(); ++i) {
        if (is_pending[i] != 0) pending.push_back(std::move(page[i].values));
      }
      return {};
    };
    RC_TRY(service_.ListPartitions(table_, Service::Detail::kWhole, collect));
    return pending;
  }

  // Statistics go first, since a partition that has been written is not visited again.
  Status Write(std::span<const Values> batch) const {
    RC_ASSIGN(std::vector<Record> partitions, service_.ReadPartitions(table_, batch));
    std::set<const Patch*> patches;
    for (const Values& values : batch) patches.insert(&patch_.ForPartition(values));
    std::set<std::string> stale;
    for (const Patch* patch : patches) {
      stale.insert_range(ChangedColumns(patch->before.columns, patch->after.columns));
    }
    if (!stale.empty() && !partitions.empty()) {
      RC_TRY(service_.ForgetStatistics(table_, partitions, Names(stale.begin(), stale.end())));
      // That may have taken a while, and nothing guards a partition against a stale write.
      RC_ASSIGN(partitions, service_.ReadPartitions(table_, batch));
    }
    std::vector<Record> changed;
    for (Record& partition : partitions) {
      if (Change(partition)) changed.push_back(std::move(partition));
    }
    return changed.empty() ? Status() : service_.UpdatePartitions(table_, changed);
  }

 private:
  bool Change(Record& partition) const {
    const Fields old = partition.fields();
    TakeFence(partition);
    const Fields unfenced = partition.fields();
    if (!ApplyPatch(storage_, patch_.ForPartition(partition.values), partition)) {
      static_cast<Fields&>(partition) = unfenced;
    }
    return partition.fields() != old;
  }

  // A partition that came too late for a copy stays with its files, or its rows would vanish.
  Result<bool> WouldStrand(const std::string& from, const std::string& to) const {
    if (from == to) return false;
    RC_ASSIGN(const bool has_copy, HoldsData(storage_, to));
    return has_copy ? false : HoldsData(storage_, from);
  }

  Storage& storage_;
  Service& service_;
  const Record& table_;
  const TablePatch& patch_;
};

}  // namespace

Status RewriteTable(Service& service, const std::string& name, const Rewrite& rewrite,
                    const Names& stale_columns) {
  bool has_forgotten = stale_columns.empty();
  const std::function<Status()> attempt = [&]() -> Status {
    RC_ASSIGN(Record table, service.ReadTable(name));
    Record old = table;
    RC_TRY(rewrite(table));
    if (table.fields() == old.fields()) return {};
    if (!has_forgotten) {
      RC_TRY(service.ForgetStatistics(old, stale_columns));
      has_forgotten = true;
      return attempt();  // That may have changed the table.
    }
    // A fenced version is of no use to anyone later.
    return service.UpdateTable(table, /*keep_version=*/TakeFence(old).empty());
  };
  return UntilSettled(attempt);
}

Status PatchPartitions(Storage& storage, Service& service, const Record& table,
                       const TablePatch& patch) {
  if (table.partition_keys.empty()) return {};
  const PartitionWriter writer(storage, service, table, patch);
  for (int round = 0;; ++round) {
    RC_ASSIGN(const std::vector<Values> pending, writer.FindPending());
    if (pending.empty()) return {};
    if (round == kMostRounds) {
      return Fail(ErrorKind::kStorage,
                  fmt::format("after {} rounds, the change is still missing from {}, such as {}",
                              kMostRounds, Counted(std::ssize(pending), "partition"),
                              Join(pending.front(), "/")),
                  "pause the jobs that add or update partitions");
    }
    const auto write = [&](std::span<const Values> batch) { return writer.Write(batch); };
    RC_TRY(InBatches<Values>(service.traits(), pending, write));
  }
}

Status TryWrites(Service& service, const std::string& name, const TablePatch& patch) {
  const bool forgets =
      !patch.unusual.empty() ||
      !ChangedColumns(patch.table.before.columns, patch.table.after.columns).empty();
  Record table;
  const auto try_table = [&]() -> Status {
    RC_ASSIGN(table, service.ReadTable(name));
    if (forgets) RC_TRY(service.TryForgetting(table, nullptr));
    return service.UpdateTable(table, /*keep_version=*/false);
  };
  RC_TRY(UntilSettled(try_table));
  if (!patch.ChangesPartitions()) return {};

  std::vector<Values> sample;
  const auto take_one = [&](std::vector<Record>& page) -> Status {
    if (page.empty()) return {};
    sample = {page.front().values};
    return Fail(ErrorKind::kCancelled, "one is enough");
  };
  const Status listed = service.ListPartitions(table, Service::Detail::kLocations, take_one);
  if (sample.empty()) return listed;
  return UntilSettled([&]() -> Status {
    RC_ASSIGN(const std::vector<Record> partitions, service.ReadPartitions(table, sample));
    if (partitions.empty()) return {};
    if (forgets) RC_TRY(service.TryForgetting(table, partitions.data()));
    return service.UpdatePartitions(table, partitions);
  });
}

Status CreateTable(Storage& storage, Service& service, const Record& table) {
  RC_ASSIGN(const TableDefinition definition, DefinitionOf(table));
  RC_ASSIGN(const std::string location, ResolveStored(storage, definition.location));
  return UntilSettled([&]() -> Status {
    auto existing = service.ReadTable(table.name);
    if (!existing && existing.error().kind == ErrorKind::kNotFound) {
      return service.CreateTable(table);
    }
    RC_TRY(existing);
    if (LiesAt(storage, *std::move(existing), location)) return {};
    return Fail(ErrorKind::kRefused, "this table exists already");
  });
}

Status AddPartitions(Service& service, const Record& table, std::span<const Record> partitions) {
  return InBatches<Record>(service.traits(), partitions, [&](std::span<const Record> batch) {
    return service.AddPartitions(table, batch);
  });
}

bool LiesAt(Storage& storage, Record table, const std::string& location) {
  TakeFence(table);
  const auto definition = DefinitionOf(table);
  return definition && ResolveStored(storage, definition->location) == location;
}

}  // namespace recolumn::metastore
