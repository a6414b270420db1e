#include "targets.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/thrift_tree.h"
#include "format/describe.h"
#include "format/task.h"
#include "journal/journal.h"
#include "plan/planner.h"
#include "schema/ddl.h"
#include "schema/ddl_edit.h"
#include "schema/hive_type.h"
#include "schema/table_parameters.h"
#include "schema/type_text.h"
#include "table/infer.h"
#include "table/survey.h"

namespace recolumn::fuzz {
namespace {

void Require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

void Thrift(std::string_view bytes) {
  const auto tree = thrift::Parse(bytes);
  if (!tree) return;
  const std::string written = thrift::Serialize(*tree);
  Require(thrift::Parse(written).transform(thrift::Serialize) == written,
          "a tree reads back as it was written");
}

// A definition, and after a zero byte some changes to it.
void Sql(std::string_view bytes) {
  const std::string_view ddl = bytes.substr(0, bytes.find('\0'));
  const std::array changes = {std::string(bytes.substr(std::min(ddl.size() + 1, bytes.size())))};
  const auto table = ParseProposedDefinition(ddl);
  const Type columns =
      table ? table->columns : ParseType("struct<a:int,s:struct<l:array<string>>>").value();
  const auto resolved = ResolveChanges(changes, {.schema = columns, .stored = columns});
  if (!resolved || !ParseTableDdl(ddl)) return;
  std::ignore = ReverseChanges(columns, resolved->edits);
  if (const auto edited = EditDdl(ddl, resolved->edits))
    Require(ParseTableDdl(*edited).has_value(), "an edited definition parses");
}

void JournalFile(std::string_view bytes) {
  const auto journal = ParseJournal(bytes);
  if (!journal) return;
  Require(ParseJournal(JournalText(*journal)).has_value(), "a journal that was read can be saved");
  Planner planner(journal->recipe, {});
  std::ignore = planner.PlanFile({.shape = std::make_shared<const FileShape>(
                                      FileShape{.schema = journal->recipe.columns_before})});
}

class Folder {
 public:
  Folder() { std::filesystem::create_directories(path / "t"); }
  ~Folder() { std::filesystem::remove_all(path); }

  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("recolumn-fuzz-" + std::to_string(getpid()));
};

std::vector<Recipe> RecipesFor(const TableDefinition& table) {
  const Recipe plain{
      .serdes = SerdesOf(table), .columns_before = table.columns, .columns_after = table.columns};
  Recipe conversion = plain;
  conversion.kind = Recipe::Kind::kConvert;
  conversion.edits = {{.kind = Edit::Kind::kFormat,
                       .text = table.format == FileFormat::kParquet ? "orc" : "parquet"}};
  std::vector<std::string> changes;
  for (const Leaf& leaf : LeavesOf(table.columns))
    changes.push_back(fmt::format("ALTER COLUMN {} TYPE {}", PathText(leaf.path),
                                  leaf.type->IsText() ? "decimal(20,2)" : "string"));
  changes.push_back(
      fmt::format("RENAME COLUMN {} TO renamed", NameText(table.columns.children.front().name)));
  const auto resolved = ResolveChanges(changes, {.schema = table.columns, .stored = table.columns});
  if (!resolved) return {conversion};
  Recipe change = plain;
  change.edits = resolved->edits;
  change.columns_after = DeclarableTypeOf(resolved->schema);
  change.settings = {{"on-invalid", "null"}};
  return {change, conversion};
}

// Describes the file, and then inspects, scans, rewrites and converts it.
void TableOfOne(std::string_view bytes, const SurveyFilter& filter) {
  // A small file may rightly hold very many rows, which only takes long.
  constexpr int64_t kMostRows = 20'000;
  static const Folder kFolder;
  const std::string path = kFolder.path / "t" / "file";
  std::ofstream(path, std::ios::binary) << bytes;
  Storage& storage = LocalStorage();
  WorkerPool pool(1);
  Progress progress;
  const auto survey = SurveyTable({storage, pool, progress}, kFolder.path / "t", filter);
  if (!survey || survey->files.empty() || survey->files.front().rows > kMostRows) return;
  if (!survey->files.front().shape->text) {
    const auto file = storage.Open(path).value();
    std::ignore = InspectFile(*file);
    std::ignore = SummarizeLeaves(*file);
    std::ignore = ScanLeaf(*file, 0, [](const ValueBatch&) { return Status(); });
  }
  const TableDefinition table = InferTable(*survey).definition;
  if (table.columns.children.empty()) return;
  MemoryBudget memory(kDefaultMemory);
  for (const Recipe& recipe : RecipesFor(table)) {
    Planner planner(recipe, {});
    const auto plan = planner.PlanFile(survey->files.front());
    if (!plan) continue;
    const auto result =
        RunFileTask({survey->files.front().entry, (*plan)->rewrite, kFolder.path / "new"},
                    {storage, pool, progress, memory});
    Require(result || !result.error().where.empty(), "a failure names its file");
  }
}

void Columnar(std::string_view bytes) { TableOfOne(bytes, {}); }

void Text(std::string_view bytes) { TableOfOne(bytes, {.guesses_text = TextHints()}); }

}  // namespace

const std::map<std::string, Target>& Targets() {
  static const std::map<std::string, Target> kTargets = {
      {"thrift", Thrift}, {"parquet", Columnar}, {"orc", Columnar},
      {"sql", Sql},       {"text", Text},        {"journal", JournalFile}};
  return kTargets;
}

}  // namespace recolumn::fuzz
