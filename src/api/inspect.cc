#include "api/inspect.h"

#include "base/text.h"
#include "cast/cast.h"
#include "format/describe.h"
#include "schema/hive_type.h"

namespace recolumn {

Result<Inspection> Inspect(const Context& context, const std::string& path) {
  RC_ASSIGN(const std::string resolved, context.storage.Resolve(path));
  RC_ASSIGN(const auto file, context.storage.Open(resolved));
  Inspection inspection{.file = file->entry()};
  const auto advise = [&](Error error) {
    if (error.what == kNeitherFormat)
      error.next = "if it is text, `recolumn crawl " + ShellWord(path) + "` shows its columns";
    return error;
  };
  RC_ASSIGN(inspection.layout, InspectFile(*file).transform_error(advise));
  const Type& schema = inspection.layout.description.shape->schema;
  for (const Field& column : schema.children) {
    inspection.columns.push_back({{column.name}, column.type, HiveTypeOf(column.type)});
  }
  for (const Leaf& leaf : LeavesOf(schema)) {
    inspection.leaves.push_back({leaf.path, *leaf.type, HiveTypeOf(*leaf.type)});
  }
  return inspection;
}

std::string BoundText(const Type& leaf, const Scalar& bound) {
  return ValueText(leaf, BatchOf(bound), 0);
}

}  // namespace recolumn
