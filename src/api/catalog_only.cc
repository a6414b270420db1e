#include "api/catalog_only.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <mutex>

#include "base/path.h"
#include "base/text.h"
#include "engine/hive_ddl.h"
#include "model/finding.h"
#include "plan/positions.h"
#include "plan/text_mapping.h"
#include "run/evidence.h"
#include "schema/mapping.h"
#include "schema/name_index.h"
#include "schema/table_edit.h"

namespace recolumn {
namespace {

std::unexpected<Error> Refuse(const FileEntry& file, const std::string& why) {
  return FailAt(ErrorKind::kRefused, file.path, "the catalog alone cannot be changed: " + why,
                "leave out --catalog-only, or name only your engines with --engine");
}

// Each declared name has to lead to the field that a rewrite would give it.
Effect NameFault(const Type& declared, const Type& stored, const FieldMapping& mapping,
                 int levels_by_position, FieldPath path) {
  Effect worst;
  const NameIndex mapped_names(mapping.children);
  const NameIndex stored_names(stored.children);
  for (const Field& field : declared.children) {
    const auto meant = mapped_names.Find(field.name);
    const int source = meant ? mapping.children[*meant].source : FieldMapping::kAdded;
    const size_t place = &field - declared.children.data();
    auto found = stored_names.Find(field.name);
    if (levels_by_position > 0)
      found = place < stored.children.size() ? std::optional(place) : std::nullopt;
    path.push_back(field.name);
    Effect fault;
    if (source != FieldMapping::kAdded && found != size_t(source)) {
      fault = {found ? Outcome::kWrong : Outcome::kNull,
               fmt::format("{} would not get the values that a file calls {}", PathText(path),
                           stored.children[source].name)};
    } else if (source == FieldMapping::kAdded && found) {
      fault = {Outcome::kWrong, fmt::format("{} would show a file's old {}", PathText(path),
                                            stored.children[*found].name)};
    } else if (found) {
      fault = NameFault(field.type, stored.children[*found].type, mapping.children[*meant],
                        levels_by_position - 1, path);
    }
    if (fault.outcome > worst.outcome) worst = std::move(fault);
    path.pop_back();
  }
  return worst;
}

struct Misread {
  Effect effect;
  const DataFile* file = nullptr;
};
using Misreads = std::map<Engine, Misread>;

class CatalogAloneJudge {
 public:
  CatalogAloneJudge(std::span<const Engine> engines, const Recipe& recipe,
                    const TableDefinition& table)
      : engines_(engines), recipe_(recipe), before_(table), after_(table) {
    after_.columns = recipe.columns_after;
  }

  // The worst for each engine that misreads anything.
  Result<Misreads> Judge(const Context& context, const Survey& survey, bool may_scan) {
    std::map<const FileShape*, bool> settled;
    std::vector<const DataFile*> doubtful;
    for (const DataFile& file : survey.files) {
      const auto [shape, is_new] = settled.try_emplace(file.shape.get());
      if (is_new) {
        RC_TRY(JudgeNames(file));
        RC_ASSIGN(shape->second, JudgeTypes(file, {}, /*is_final=*/!may_scan));
      }
      if (!shape->second && may_scan) doubtful.push_back(&file);
    }
    context.progress.Begin("Reading values", Progress::Unit::kFiles, std::ssize(doubtful));
    const Status read = context.pool.ForEach(doubtful.size(), [&](size_t i) -> Status {
      RC_TRY(context.progress.CheckCancelled());
      RC_TRY(
          JudgeTypes(*doubtful[i], EvidenceFrom(context.storage, *doubtful[i]), /*is_final=*/true));
      context.progress.Advance(1);
      return {};
    });
    context.progress.End();
    RC_TRY(read);
    return std::move(worst_);
  }

 private:
  void Note(Engine engine, Effect effect, const DataFile& file) {
    if (effect.outcome <= Outcome::kRounded) return;
    const std::scoped_lock lock(mutex_);
    Misread& known = worst_[engine];
    // The survey's order decides among equals, whatever the threads do.
    if (known.file == nullptr ||
        std::tuple(effect.certain, effect.outcome, known.file) >
            std::tuple(known.effect.certain, known.effect.outcome, &file)) {
      known = {std::move(effect), &file};
    }
  }

  Status JudgeNames(const DataFile& file) {
    const FileShape& shape = *file.shape;
    for (const Engine engine : engines_) {
      const bool by_position = ReadsByPosition(engine, after_, shape);
      Type stored =
          shape.text && !by_position ? KeysToEdit(shape.schema, recipe_.edits) : shape.schema;
      for (size_t i = 0;
           by_position && i < std::min(stored.children.size(), before_.columns.children.size());
           ++i) {
        stored.children[i].name = before_.columns.children[i].name;
      }
      RC_ASSIGN(const auto mapping,
                At(file.entry.path, ApplyEdits(stored, recipe_.edits, AddedFields::kSkip)));
      const int levels = shape.text ? std::numeric_limits<int>::max() : 1;
      Note(engine, NameFault(after_.columns, stored, mapping, by_position ? levels : 0, {}), file);
    }
    return {};
  }

  // False if only more evidence can tell.
  Result<bool> JudgeTypes(const DataFile& file, const Evidence& evidence, bool is_final) {
    RC_ASSIGN(const auto predictions, PredictRead(engines_, after_, *file.shape, evidence));
    bool settled = true;
    for (const ColumnPrediction& prediction : predictions) {
      for (const auto& [engine, verdict] : prediction.verdicts) {
        const bool is_shifted =
            verdict.cause == Verdict::Cause::kPosition && verdict.outcome == Outcome::kError;
        if (verdict.outcome <= Outcome::kRounded ||
            !(IsRetyped(prediction.path) || (is_shifted && ShiftsColumns(recipe_))))
          continue;
        settled &= verdict.certain;
        if (!verdict.certain && !is_final) continue;
        Note(engine,
             {verdict.outcome,
              fmt::format("{} would not be read correctly: the engine {}",
                          PathText(prediction.path), verdict.reason),
              verdict.certain},
             file);
      }
    }
    return settled;
  }

  [[nodiscard]] bool IsRetyped(const FieldPath& path) const {
    const Field* was = FindField(before_.columns, path);
    const Field* now = FindField(after_.columns, path);
    if (was == nullptr || now == nullptr || was->type != now->type) return true;
    return std::ranges::any_of(recipe_.edits, [&](const Edit& edit) {
      return edit.kind == Edit::Kind::kRetype && edit.path == path;
    });
  }

  std::span<const Engine> engines_;
  const Recipe& recipe_;
  const TableDefinition& before_;
  TableDefinition after_;
  std::mutex mutex_;
  Misreads worst_;
};

}  // namespace

Status CheckCatalogOnly(const Context& context, const Recipe& recipe, const TableDefinition& table,
                        const Survey& survey) {
  RC_ASSIGN(
      const Misreads worst,
      CatalogAloneJudge(recipe.engines, recipe, table).Judge(context, survey, /*may_scan=*/true));
  if (worst.empty()) return {};
  const auto& [engine, misread] = *worst.begin();
  return Refuse(misread.file->entry,
                fmt::format("in {} ({}), {}", EngineName(engine),
                            OutcomeName(misread.effect.outcome), misread.effect.reason));
}

Result<std::vector<CatalogAlone>> PredictCatalogAlone(const Context& context,
                                                      std::span<const Engine> engines,
                                                      const Recipe& recipe,
                                                      const TableDefinition& table,
                                                      const Survey& survey) {
  constexpr int64_t kSmallTable = int64_t{4} << 20;
  int64_t bytes = 0;
  for (const DataFile& file : survey.files) bytes += file.entry.version.size;
  const bool is_small = bytes <= kSmallTable && SchemeOf(survey.location).empty();
  auto worst = CatalogAloneJudge(engines, recipe, table).Judge(context, survey, is_small);
  // What is wrong with a file is for the plan, or its task, to report.
  if (!worst)
    return worst.error().kind == ErrorKind::kCancelled
               ? Result<std::vector<CatalogAlone>>(std::unexpected(worst.error()))
               : std::vector<CatalogAlone>();
  RC_ASSIGN(const FieldMapping mapping, MapDeclaredColumns(table.columns, recipe.edits));
  const std::string_view refusal = HiveRefusal(table, mapping);

  std::vector<CatalogAlone> groups;
  for (const Engine engine : engines) {
    const Effect& effect = (*worst)[engine].effect;
    CatalogAlone own{
        {engine}, std::string(OutcomeName(effect.outcome)), effect.certain, effect.reason};
    if (IsHive(engine) && !refusal.empty())
      own = {{engine}, "refused", true, "Hive " + std::string(refusal)};
    const auto alike = std::ranges::find_if(groups, [&](const CatalogAlone& group) {
      return std::tie(group.outcome, group.certain, group.reason) ==
             std::tie(own.outcome, own.certain, own.reason);
    });
    if (alike == groups.end()) {
      groups.push_back(std::move(own));
    } else {
      alike->engines.push_back(engine);
    }
  }
  return groups;
}

}  // namespace recolumn
