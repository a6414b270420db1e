#include "api/copy_target.h"

#include "base/path.h"
#include "format/text/streams.h"
#include "plan/file_name.h"
#include "table/listing.h"

namespace recolumn {
namespace {

// Lets a table with no catalog be the source of a copy's definition.
class InferredCatalog final : public Catalog {
 public:
  explicit InferredCatalog(const TableDefinition& table) : table_(table) {}

  const std::string& address() const override { return table_.location; }
  Result<TableDefinition> Read() override { return table_; }
  Status CanCreate(const TableDefinition&) override { return ReadOnly(); }
  Status Create(const TableDefinition&) override { return ReadOnly(); }
  Result<CatalogEdit> Plan(std::span<const Edit>) override { return ReadOnly(); }
  Status CanApply(const CatalogEdit&) override { return ReadOnly(); }
  Status Apply(const CatalogEdit&) override { return ReadOnly(); }
  Result<std::vector<Partition>> MissingPartitions(std::span<const Partition>) override {
    return ReadOnly();
  }
  Status AddPartitions(std::span<const Partition>) override { return ReadOnly(); }

 private:
  static std::unexpected<Error> ReadOnly() {
    return Fail(ErrorKind::kInternal, "an inferred table has no catalog to write to");
  }

  const TableDefinition& table_;
};

std::string_view CodecEnding(std::string_view path) {
  return path.substr(text_format::WithoutCodec(path).size());
}

Status CheckApart(const std::string& out, const TableRuns& source) {
  std::vector<std::string> places = {source.workspace.root()};
  if (const auto& definition = source.table.definition) {
    places.insert(places.end(), definition->other_locations.begin(),
                  definition->other_locations.end());
  }
  for (const std::string& place : places) {
    if (!IsWithin(out, place) && !IsWithin(place, out)) continue;
    return FailAt(ErrorKind::kUsage, out, "--out and the table lie one inside the other",
                  "choose a place outside the table");
  }
  return {};
}

}  // namespace

Result<CopyTarget> PlaceCopy(Storage& storage, const CopyRequest& request, const TableRuns& source,
                             std::optional<FileFormat> new_format) {
  RC_ASSIGN(std::string path, ResolveLocation(storage, request.out));
  RC_ASSIGN(const auto from, storage.Stat(source.table.location));
  RC_ASSIGN(auto existing, storage.Stat(path));
  const bool from_folder = !from || from->kind == PathInfo::Kind::kFolder;
  const bool to_folder = existing && existing->kind == PathInfo::Kind::kFolder;
  if (from_folder) {
    RC_TRY(CheckApart(path, source));
  } else if (to_folder || !NameOf(path).contains('.')) {
    const std::string name(NameOf(source.table.location));
    path = JoinPath(path, new_format ? ConvertedFileName(name, *new_format) : name);
    RC_ASSIGN(existing, storage.Stat(path));
  } else if (!new_format && CodecEnding(path) != CodecEnding(source.table.location)) {
    return FailAt(ErrorKind::kUsage, path,
                  "the copy is compressed as its source is, and engines tell that by the name",
                  "give --out the same ending as the source");
  }
  bool is_free = !existing;
  if (from_folder && to_folder) {
    RC_ASSIGN(const auto entries, storage.List(path));
    is_free = entries.empty();
  }
  if (!is_free)
    return FailAt(ErrorKind::kRefused, path, "--out is not empty", "choose a new or empty place");
  const std::string root = TableRootOf(from_folder ? path : ParentOf(path));
  RC_ASSIGN(Workspace workspace, WorkspaceFor(storage, root, source.call.work_dir));
  return CopyTarget{std::move(path), from_folder, std::move(workspace)};
}

Result<std::optional<CatalogEdit>> PlanCopyEdit(Storage& storage, const CopyRequest& request,
                                                const OpenedTable& source,
                                                const TableDefinition& definition,
                                                std::span<const Edit> edits,
                                                const std::string& location) {
  if (request.switches) return source.catalog->PlanMove(edits, location);
  if (request.as.empty()) return std::nullopt;
  RC_ASSIGN(const auto target, OpenCatalog(storage, request.as));
  if (!target) {
    return FailAt(ErrorKind::kUsage, request.as, "--as names no table of a catalog",
                  "give a .sql file, glue://DATABASE/TABLE or hive://HOST:PORT/DATABASE/TABLE");
  }
  InferredCatalog inferred(definition);
  return target->PlanCopy(source.catalog ? *source.catalog : inferred, edits, location);
}

}  // namespace recolumn
