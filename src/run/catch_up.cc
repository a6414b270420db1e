#include "run/catch_up.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "base/clock.h"
#include "base/path.h"
#include "plan/positions.h"
#include "run/scope.h"
#include "schema/merge.h"
#include "table/listing.h"

namespace recolumn {
namespace {

constexpr int kMostRounds = 12;
constexpr int kRoundsWithoutPause = 3;
constexpr std::chrono::milliseconds kPause(400);

// Read anew each time, as writers add partitions too.
Result<TableDefinition> CurrentDefinition(RunFolder& run, const CatalogChange& change) {
  Journal& journal = run.journal;
  TableDefinition recorded{.partition_keys = journal.recipe.partition_keys,
                           .other_locations = journal.other_locations};
  if (!change.catalog || !journal.source.empty()) return recorded;
  auto table = change.catalog->Read();
  if (!table)
    return table.error().kind == ErrorKind::kNotFound && !change.Changes() ? recorded : table;
  for (const std::string& other : table->other_locations) {
    if (SchemeOf(other) != SchemeOf(run.root)) {
      return FailAt(ErrorKind::kRefused, other,
                    "this partition lies on another kind of storage than its table");
    }
    if (!std::ranges::contains(journal.other_locations, other))
      journal.other_locations.push_back(other);
  }
  return table;
}

Result<Survey> SurveyArrivals(const Context& context, RunFolder& run, const CatalogChange& change,
                              const Stager& stager) {
  const std::string location = run.journal.source.empty() ? run.Target() : run.journal.source;
  RC_ASSIGN(const TableDefinition table, CurrentDefinition(run, change));
  RC_ASSIGN(SurveyFilter filter, ScopeOf(run.journal.recipe, location, table));
  // A lone file may have a new name by now.
  filter.may_be_missing = true;
  filter.reads = [&, selects = std::move(filter.reads)](const FileEntry& file) {
    return !stager.Handled(file) && (!selects || selects(file));
  };
  return SurveyTable(context, location, filter);
}

// A file that arrives is as good as any other, and stays.
Status ReviewBatches(const Context& context, RunFolder& run, Stager& stager) {
  RC_TRY(stager.Reconcile(context));
  run.journal.published_ns = NowNanoseconds();
  const SurveyFilter only_hidden{.reads = [](const FileEntry&) { return false; },
                                 .other_locations = run.journal.other_locations,
                                 .may_be_missing = true};
  RC_ASSIGN(Listing listing,
            ListTable(context.storage, context.pool, context.progress, run.Target(), only_hidden));
  stager.SetHidden(std::move(listing.survey.hidden));
  return {};
}

// Whether the run would harm a file that a writer made for the new schema.
bool IsUnsafeToRepeat(const Recipe& recipe) {
  return std::ranges::any_of(recipe.edits, [](const Edit& edit) {
    return edit.kind == Edit::Kind::kRename || edit.kind == Edit::Kind::kDrop;
  });
}

bool NamesItsColumns(const FileShape& file) {
  return file.text ? file.text->dialect.IsJson() || file.text->header_line > 0
                   : !HasPlaceholderNames(file.schema);
}

// Takes out of the survey the files that are to stay as they are.
void SetAside(Survey& survey, const Journal& journal, Planner& planner, Stager& stager,
              Arrivals arrivals) {
  const auto leave = [&](const FileEntry& file, const std::string& why) {
    stager.MarkHandled(file);
    if (why.empty()) return;
    stager.notes().push_back(fmt::format(
        "{} arrived late and is left as it is: {}; see `recolumn check`", file.path, why));
  };
  std::erase_if(survey.files, [&](const DataFile& file) {
    if (arrivals != Arrivals::kEarly && !NamesItsColumns(*file.shape) &&
        ShiftsColumns(journal.recipe)) {
      leave(file.entry,
            "it does not name its columns, so they may be in the old order or in the new");
      return true;
    }
    const std::string schema = SchemaDigest(file.shape->schema);
    if (arrivals != Arrivals::kEarly && IsUnsafeToRepeat(journal.recipe) &&
        journal.schemas.made.contains(schema)) {
      const bool is_old_too = journal.schemas.replaced.contains(schema);
      leave(file.entry, is_old_too ? "its schema is both an old and a new one" : "");
      return true;
    }
    const auto plan = planner.PlanFile(file);
    if (plan || arrivals != Arrivals::kLate) return false;
    leave(file.entry, plan.error().what);
    return true;
  });
  if (arrivals != Arrivals::kLate) return;
  for (const UnreadableFile& file : survey.unreadable) {
    if (file.entry.version.size > 0) leave(file.entry, file.error.what);
  }
  survey.unreadable.clear();
}

}  // namespace

Status CatchUp(const Context& context, RunFolder& run, const CatalogChange& change,
               Planner& planner, Stager& stager, Arrivals arrivals) {
  if (run.journal.recipe.kind == Recipe::Kind::kCatalogOnly) return {};
  if (!run.journal.recipe.IsOneForOne()) return ReviewBatches(context, run, stager);
  std::optional<UnreadableFile> unfinished;
  for (int round = 0; round < kMostRounds && stager.refusals().refused.empty(); ++round) {
    if (unfinished || round >= kRoundsWithoutPause) std::this_thread::sleep_for(kPause);
    RC_TRY(stager.Reconcile(context));
    run.journal.published_ns = NowNanoseconds();
    RC_ASSIGN(Survey survey, SurveyArrivals(context, run, change, stager));
    stager.SetHidden(std::move(survey.hidden));
    if (arrivals != Arrivals::kLate) RC_TRY(CheckChangeable(survey, std::nullopt));
    SetAside(survey, run.journal, planner, stager, arrivals);
    if (survey.files.empty() && survey.unreadable.empty()) return {};

    // A new file with no footer is probably still being written, and must not be quarantined.
    unfinished.reset();
    std::erase_if(survey.unreadable, [&](const UnreadableFile& file) {
      const bool is_new = file.entry.version.modified_ns >= run.journal.started_ns;
      if (is_new && file.entry.version.size > 0) {
        unfinished = file;
      } else {
        stager.MarkHandled(file.entry);
      }
      return is_new;
    });
    RC_ASSIGN(const FilePlans plans, planner.Plan(survey));
    RC_TRY(stager.Stage(context, plans, arrivals == Arrivals::kLate));
  }
  if (arrivals == Arrivals::kLate || !stager.refusals().refused.empty()) return {};
  const char* next = "pause the table's writers, and try again";
  if (unfinished) {
    return FailAt(ErrorKind::kBadInput, unfinished->entry.path,
                  "a file arrived that cannot be read: " + unfinished->error.what, next);
  }
  return FailAt(ErrorKind::kStorage, run.Target(), "new files keep arriving", next);
}

}  // namespace recolumn
