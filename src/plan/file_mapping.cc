#include "plan/file_mapping.h"

#include <fmt/format.h>

#include "model/file_task.h"
#include "plan/conversion.h"
#include "plan/drift.h"
#include "plan/positions.h"
#include "plan/text_mapping.h"
#include "schema/change.h"
#include "schema/merge.h"
#include "schema/type_text.h"

namespace recolumn {
namespace {

using Kind = Recipe::Kind;

Status Align(const Recipe& recipe, const FileShape& file, const Type& named,
             FieldMapping& mapping) {
  const bool is_orc = file.format == FileFormat::kOrc;
  const bool converts = recipe.kind == Kind::kConvert;
  if (!recipe.only_columns.empty()) return {};
  if (file.text ? file.text->dialect.IsJson() : !recipe.aligns || !(is_orc || converts)) return {};
  if (const auto stand_in = is_orc ? FindStandIn(recipe, named, mapping) : std::nullopt) {
    if (recipe.kind == Kind::kRepair) return {};
    const auto& [stored, declared] = *stand_in;
    return Fail(
        ErrorKind::kRefused,
        fmt::format("this table is read by position, and this file calls the column {} {}",
                    declared, stored),
        fmt::format("give the files that name first, with \"{}\", or drop the old column",
                    ChangeText({.kind = Edit::Kind::kRename, .path = {stored}, .text = declared})));
  }
  AlignByPosition(recipe.columns_after, file, mapping);
  return {};
}
}  // namespace

Result<FileMapping> MapFile(const Recipe& recipe, std::span<const PastRun> past_runs,
                            const FileShape& file) {
  const bool is_json = file.text && file.text->dialect.IsJson();
  FileMapping mapped{is_json ? KeysToEdit(file.schema, recipe.edits) : file.schema};
  const Replayed same{IdentityMapping(mapped.stored)};
  mapped.replayed = same;
  const FileFormat target = FormatAfter(recipe.edits).value_or(file.format);
  const bool converts = recipe.kind == Kind::kConvert;
  if (recipe.kind == Kind::kCatalogOnly || (converts && target == file.format)) return mapped;

  const Type named = file.format == FileFormat::kOrc
                         ? NamePlaceholders(mapped.stored, recipe.columns_before)
                         : mapped.stored;
  FieldMapping& mapping = mapped.replayed.mapping;
  if (recipe.kind == Kind::kAlter) {
    RC_ASSIGN(mapping, ApplyEdits(named, recipe.edits,
                                  recipe.writes_added ? AddedFields::kWrite : AddedFields::kSkip));
  } else {
    mapping = IdentityMapping(named);
    // Only a file that names its columns shows which changes it has missed.
    if (named == file.schema && SchemaDigest(named) != SchemaDigest(recipe.columns_after))
      mapped.replayed = Replay(named, past_runs);
    if (!file.text || converts) RC_TRY(MendDrift(recipe, file, mapping));
  }
  if (file.text && recipe.kind == Kind::kRepair) RespellValues(recipe, mapping);
  RC_TRY(Align(recipe, file, named, mapping));
  if (converts) RC_TRY(CastEveryLeaf(recipe, mapping));
  if (recipe.lowers_names && target == FileFormat::kOrc)
    LowerNames(named, /*all=*/recipe.kind != Kind::kAlter, mapping);
  // Placeholders give way to names only in a file that is written anyway.
  if (!Alters(mapping, named)) mapped.replayed = same;
  return mapped;
}

}  // namespace recolumn
