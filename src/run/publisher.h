// Showing readers a run's files and definition, or the old ones again.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "journal/workspace.h"
#include "run/catalog_change.h"
#include "run/object_publisher.h"

namespace recolumn {

struct PublishOptions {
  /// For queries that read the definition just before the fence went up to list their files.
  std::chrono::milliseconds fence_wait = std::chrono::seconds(2);
  std::string resume_command;  // For the fence to show.
  std::chrono::milliseconds lock_wait =
      std::chrono::minutes(1);  // For queries on a transactional table to end.
};

/// Every step is safe to repeat, also by another process.
class Publisher {
 public:
  Publisher(Workspace& workspace, RunFolder& run, CatalogChange change, Direction direction,
            PublishOptions options);

  /// Takes the metastore's lock on a transactional table, until the publisher is destroyed. Once
  /// that is lost, no step goes on.
  Status Hold(const Context& context);
  /// Ends what an earlier process left halfway, short of publishing more.
  Status Recover(const Context& context);

  /// Does the slow part, which no reader sees.
  Status Prepare(const Context& context);

  /// Decides on the fence, and proves that the catalog will allow what follows. Refuses a mixture
  /// that would be misread and that nothing hides.
  Status Check(const Context& context);

  /// Writes the journal's new state, and then raises the fence.
  Status Open(const Context& context);
  /// In one step where that is possible, and otherwise one file after another.
  Status ReplaceFiles(const Context& context, bool may_mix = false);
  Status ApplyCatalog() const;
  Status LiftFence() const;

 private:
  bool MayMix() const;

  Status RequireQuiet(const Context& context) const;
  [[nodiscard]] Status ConfirmHold() const {
    return transactions_ ? transactions_->Confirm() : Status();
  }
  Status ReplaceUnderHold(const Context& context, bool may_mix);

  Workspace& workspace_;
  RunFolder& run_;
  CatalogChange change_;
  Direction direction_;
  PublishOptions options_;
  std::unique_ptr<ObjectPublisher> objects_;
  std::unique_ptr<Transactions> transactions_;
  bool fences_ = false;
};

/// Whether the engines could misread a table whose catalog is half switched.
bool MisleadsHalfway(const Recipe& recipe, bool changes_files);

/// The refusal for a table that can be neither swapped nor fenced, and whose mixture is misread.
std::unexpected<Error> CannotSwap(const std::string& folder);

}  // namespace recolumn
