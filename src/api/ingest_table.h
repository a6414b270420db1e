// One table of an ingest: where it goes, as what, and its run.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/outline.h"
#include "run/load.h"

namespace recolumn {

struct IngestRequest {
  enum class Mode { kNew, kAppend, kOverwrite };

  ChangeOptions options;  // Its table is the location.
  std::string uri;
  std::string driver;
  std::vector<std::string> tables;
  std::string query;
  std::string into;
  Mode mode = Mode::kNew;
  std::vector<std::string> partition_by;
  std::string split_by;
  int readers = 0;  // 0 leaves these two to recolumn.
  int64_t fetch_rows = 0;
  int64_t target_size = 0;
};

class IngestTable {
 public:
  /// `name` is empty for a query. Writes nothing.
  static Result<std::unique_ptr<IngestTable>> Plan(const Context& context,
                                                   const IngestRequest& request,
                                                   const database::Address& address,
                                                   const database::Describer& describe,
                                                   const std::string& name, int readers);

  [[nodiscard]] const Load& load() const { return load_; }
  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] const std::string& into() const { return into_; }
  [[nodiscard]] int64_t replaced_files() const { return std::ssize(replaced_); }
  [[nodiscard]] TableCall UndoCall() const {
    return {load_.table.location, request_.options.call.work_dir};
  }
  LoadPlace& place() { return place_; }

  Status Begin(const Context& context);
  /// Lists the staged files in the journal. From here on, `resume` can publish them.
  Status Record(const Context& context, std::span<const LoadedSplit> splits);
  Result<RunReport> Publish(const Context& context);
  /// Removes the run, if it has begun.
  Error GiveUp(const Context& context, Error cause);

 private:
  explicit IngestTable(IngestRequest request) : request_(std::move(request)) {}

  Status Place(const Context& context, const std::string& name);
  Status LookAtTarget(const Context& context);
  Status Define(const database::Address& address);
  Status PlanEdit(const Context& context);

  IngestRequest request_;
  std::string title_;
  std::string into_;
  std::shared_ptr<Catalog> catalog_;  // Of `into_`, if that table exists.
  bool is_declared_ = false;  // The table's columns are given, and the source's convert to them.
  std::vector<FileEntry> replaced_;
  Load load_;
  std::optional<CatalogEdit> edit_;
  std::optional<Workspace> workspace_;
  std::optional<RunFolder> run_;
  LoadPlace place_;
};

}  // namespace recolumn
