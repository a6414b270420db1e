// A small table with a catalog, and the commands that change it, on storage that a test controls.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>

#include "api/alter.h"
#include "api/compact.h"
#include "api/ingest.h"
#include "api/recover.h"
#include "base/digest.h"
#include "support/sample_files.h"
#include "support/watched_storage.h"

namespace recolumn::testing {

using Contents = std::map<std::string, std::string>;

enum class Job { kAlter, kCompact, kIngest };

class Scene {
 public:
  explicit Scene(Job job = Job::kAlter) : job_(job) {
    WriteSample(Table() + "/p=1/a", {.seed = 1});
    WriteSample(Table() + "/p=2/part-0f8fad5b-d9cb-469f-a165-70867728950e", {.seed = 2});
    WriteBytes(Table() + "/p=1/.a.crc", "a checksum");
    WriteBytes(Table() + "/_SUCCESS", "");
    WriteBytes(Sql(),
               "CREATE TABLE t (plain string, sparse string, list array<string>, other bigint)"
               " PARTITIONED BY (p int) STORED AS PARQUET LOCATION 't'");
    if (job == Job::kCompact) {
      WriteSample(Table() + "/p=1/b", {.seed = 3});
      WriteSample(Table() + "/p=2/b", {.seed = 4});
    }
    if (job == Job::kIngest) FillDatabase();
  }

  std::string Table() const { return folder_ / "t"; }
  std::string Sql() const { return folder_ / "t.sql"; }
  std::string Work() const { return folder_ / "_recolumn"; }

  /// Digests, with the names that a run draws afresh made the same for every run.
  Contents Files() const {
    Contents files;
    for (auto& [path, bytes] : ContentsOf(Table())) {
      const bool is_fresh = path.contains("/part-") && !path.ends_with("70867728950e");
      files[is_fresh ? path.substr(0, path.find('/')) + "/fresh" : path] += HexDigest(bytes);
    }
    return files;
  }
  std::string Definition() const { return ContentsOf(folder_ / "").at("t.sql"); }
  uint64_t Identity() const { return LocalStorage().Stat(Table()).value()->identity; }

  Result<RunReport> Alter() {
    const AlterRequest request{{.call = {Sql()}, .no_fence = no_fence},
                               {"ALTER COLUMN plain TYPE int", "RENAME COLUMN sparse TO renamed"}};
    RC_ASSIGN(PlannedChange change, PlanAlter(context_, request));
    return change.Apply(context_);
  }
  Result<RunReport> DoJob() {
    if (job_ == Job::kAlter) return Alter();
    if (job_ == Job::kCompact) {
      RC_ASSIGN(PlannedChange change,
                PlanCompact(context_, {{.call = {Sql()}, .no_fence = no_fence}}));
      return change.Apply(context_);
    }
    const IngestRequest request{.options = {.call = {folder_ / ""}},
                                .uri = Database(),
                                .tables = {"t"},
                                .into = Sql(),
                                .mode = IngestRequest::Mode::kAppend,
                                .target_size = kDefaultTargetSize};
    RC_ASSIGN(PlannedIngest ingest, PlannedIngest::Make(context_, request));
    return ingest.Apply(context_).transform([](const IngestReport& report) { return report.all; });
  }
  Result<RunReport> Resume() { return Recover(PlannedRecovery::Resume); }
  Result<RunReport> Rollback() { return Recover(PlannedRecovery::Rollback); }

  WatchedStorage storage;
  Progress progress;
  bool no_fence = false;

 private:
  [[nodiscard]] std::string Database() const { return "sqlite:///" + (folder_ / "source.db"); }

  void FillDatabase() const {
    using database::Connection;
    const auto connection = Connection::Open(database::Address::Parse(Database(), "").value(),
                                             Connection::Access::kWrite)
                                .value();
    connection
        ->Execute(
            "CREATE TABLE t AS SELECT 'x' AS plain, 5 AS other, 2 AS p UNION ALL SELECT 'y', 6, 3")
        .value();
    connection->Commit().value();
  }

  Result<RunReport> Recover(decltype(PlannedRecovery::Resume) plan) {
    RC_ASSIGN(PlannedRecovery recovery, plan(context_, {{Sql()}}));
    return recovery.Apply(context_);
  }

  Job job_;
  TemporaryFolder folder_;
  WorkerPool pool_{1};
  Context context_{storage, pool_, progress};
};

MATCHER(Succeeds, "") {
  if (!arg) *result_listener << arg.error().what << " at " << arg.error().where;
  return arg.has_value();
}

}  // namespace recolumn::testing
