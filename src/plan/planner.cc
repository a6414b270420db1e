#include "plan/planner.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/text.h"
#include "plan/file_mapping.h"
#include "plan/misreading.h"
#include "plan/rewrite.h"
#include "plan/text_mapping.h"
#include "schema/hive_type.h"
#include "schema/merge.h"
#include "schema/table_parameters.h"

namespace recolumn {
namespace {

using Kind = Recipe::Kind;

// The engines that keep a table's listing and schema between queries.
constexpr std::array kSessionEngines = {Engine::kSpark33, Engine::kSpark35, Engine::kSpark41};

// Files that name no columns were written in their partition's order, and are read in the table's.
Status CheckColumnOrder(const TableDefinition& table, const Partition& partition) {
  const bool is_text = partition.format.value_or(table.format) == FileFormat::kText;
  if (!partition.columns || !is_text ||
      (partition.format ? partition.dialect : table.dialect).IsJson())
    return {};
  for (size_t i = 0; i < partition.columns->children.size(); ++i) {
    const std::string& name = partition.columns->children[i].name;
    if (FindChild(table.columns, name).value_or(i) == i) continue;
    return FailAt(ErrorKind::kRefused, partition.location,
                  fmt::format("this partition declares {} in another place than its table, so the "
                              "order of its fields is in doubt",
                              name),
                  "give the table the partition's order again in the catalog, and then move the "
                  "column with alter");
  }
  return {};
}

Status JudgeReaders(const Recipe& recipe, const FileShape& shape, ShapePlan& plan) {
  const Rewrite& rewrite = *plan.rewrite;
  RC_ASSIGN(const Misreading mixture,
            MisreadingAfter(recipe.engines, recipe.columns_before, shape, rewrite));
  plan.needs_swap = mixture != Misreading::kNone;
  // A session has the table's old columns, or those that it took from this very file.
  for (const Type& columns : {recipe.columns_before, DeclarableTypeOf(NamePlaceholders(
                                                         shape.schema, recipe.columns_before))}) {
    RC_ASSIGN(const Misreading stale, MisreadingAfter(kSessionEngines, columns, shape, rewrite));
    plan.misleads_sessions |= stale == Misreading::kSilent;
  }
  return {};
}

}  // namespace

Planner::Planner(Recipe recipe, std::vector<PastRun> past_runs)
    : recipe_(std::move(recipe)),
      past_runs_(std::move(past_runs)),
      no_rows_(std::make_shared<const FileShape>(FileShape{
          .format = FileFormat::kText, .schema = recipe_.columns_before, .text = TextShape()})) {}

Result<ShapePlan> Planner::MakePlan(const FileShape& shape) const {
  ShapePlan plan{.old_schema = SchemaDigest(shape.schema)};
  RC_ASSIGN(FileMapping mapped, MapFile(recipe_, past_runs_, shape));
  Replayed& replayed = mapped.replayed;
  FileShape stored = shape;
  stored.schema = std::move(mapped.stored);
  RC_ASSIGN(Rewrite rewrite,
            SettleRewrite(recipe_, replayed.runs, stored, std::move(replayed.mapping)));
  const bool converts = rewrite.from != rewrite.to;
  plan.changes =
      converts || (shape.text ? MayChangeText(rewrite) : Alters(rewrite.mapping, shape.schema));
  plan.new_schema = SchemaDigest(MappedType(rewrite.mapping));
  plan.rewrite = std::make_shared<const Rewrite>(std::move(rewrite));
  for (const PastRun* run : replayed.runs) plan.replayed_runs.push_back(run->id);
  if (converts) {
    plan.needs_swap = plan.misleads_sessions = true;
  } else if (plan.changes) {
    RC_TRY(JudgeReaders(recipe_, stored, plan));
  }
  return plan;
}

Result<const ShapePlan*> Planner::PlanFile(const DataFile& file) {
  const std::shared_ptr<const FileShape>& shape = file.shape;
  const FileFormat declared = recipe_.serdes.Of(file.entry.path).format;
  if (shape->format != declared &&
      (recipe_.kind == Kind::kAlter || recipe_.kind == Kind::kRepair)) {
    return Fail(ErrorKind::kRefused,
                fmt::format("this file is {}, in a table of {} files", FormatName(shape->format),
                            FormatName(declared)),
                "move it out of the table, or let `recolumn repair --quarantine` do that; "
                "`recolumn convert` gives all files one format");
  }
  auto known = plans_.find(shape);
  if (known == plans_.end()) known = plans_.emplace(shape, MakePlan(*shape)).first;
  if (!known->second) return std::unexpected(known->second.error());
  return &*known->second;
}

Status Planner::PlanUnreadable(const UnreadableFile& file, FilePlans& plans) const {
  const std::string& path = file.entry.path;
  if (file.error.kind == ErrorKind::kRefused) return At(path, Status(std::unexpected(file.error)));
  if (recipe_.quarantines) {
    plans.files.push_back({.source = file.entry, .quarantine_reason = file.error.what});
  } else if (file.entry.version.size == 0 || !recipe_.only_columns.empty() ||
             recipe_.kind == Kind::kCatalogOnly) {
    plans.notes.push_back(fmt::format("{} is left as it is: {}", path, file.error.what));
  } else {
    const bool is_text = recipe_.serdes.Of(path).format == FileFormat::kText;
    if (is_text && !file.error.next.empty()) return At(path, Status(std::unexpected(file.error)));
    return FailAt(ErrorKind::kBadInput, path, file.error.what,
                  "if it is still being written, wait; otherwise move it out of the table, or let "
                  "`recolumn repair --quarantine` do that");
  }
  return {};
}

Result<FilePlans> Planner::Plan(const Survey& survey) {
  FilePlans plans;
  std::vector<DataFile> empty_files;
  for (const UnreadableFile& file : survey.unreadable) {
    // Hive leaves an empty file for an empty bucket, and cannot read that as Parquet.
    if (recipe_.kind == Kind::kConvert && file.entry.version.size == 0) {
      empty_files.push_back({file.entry, no_rows_});
    } else {
      RC_TRY(PlanUnreadable(file, plans));
    }
  }
  constexpr size_t kMostNotes = 5;
  if (const size_t count = plans.notes.size(); count > kMostNotes) {
    plans.notes.resize(kMostNotes);
    plans.notes.back() = Counted(count - kMostNotes + 1, "more file") + " cannot be read either";
  }
  for (const DataFile& file :
       std::views::join(std::array<std::span<const DataFile>, 2>{survey.files, empty_files})) {
    FilePlan& plan = plans.files.emplace_back(file.entry, file.rows);
    if (file.shape->text && !survey.text_guess) plan.rows.reset();
    const auto shape = At(file.entry.path, PlanFile(file));
    if (!shape && recipe_.quarantines && shape.error().kind == ErrorKind::kRefused) {
      plan.quarantine_reason = shape.error().what;
    } else {
      RC_ASSIGN(plan.shape, shape);
    }
  }
  return plans;
}

Status CheckChangeable(const Survey& survey, const std::optional<TableDefinition>& definition) {
  std::string manager = survey.managed_by;
  if (manager.empty() && definition) manager = ManagedBy(*definition);
  if (!manager.empty()) {
    return FailAt(ErrorKind::kRefused, survey.location,
                  fmt::format("this table belongs to {}, whose own metadata lists its files; "
                              "changing them would corrupt it",
                              manager),
                  "change it with that system's own commands");
  }
  if (!survey.links.empty()) {
    return FailAt(ErrorKind::kRefused, survey.links.front(),
                  "the table holds a symbolic link, and what it leads to may belong to another",
                  "replace the link by what it leads to, or name that place itself");
  }
  if (!survey.archived.empty()) {
    return FailAt(ErrorKind::kRefused, survey.archived.front(),
                  fmt::format("{} of the table cannot be read, being archived, and would stay old",
                              Counted(std::ssize(survey.archived), "object")),
                  "restore them, and copy them into a storage class that can be read");
  }
  if (definition && definition->format == FileFormat::kOther) {
    return FailAt(ErrorKind::kUsage, survey.location,
                  definition->unsupported.empty()
                      ? "this table is not Parquet, ORC or text"
                      : "this table cannot be read: " + definition->unsupported,
                  "if its files are Parquet, say STORED AS PARQUET in its definition");
  }
  for (const Partition& partition :
       definition ? std::span(definition->partitions) : std::span<const Partition>()) {
    RC_TRY(CheckColumnOrder(*definition, partition));
  }
  return {};
}

}  // namespace recolumn
