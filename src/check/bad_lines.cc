// The lines of text files that engines read as NULL, fail on, or shift.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <utility>

#include "base/text.h"
#include "check/rules.h"
#include "engine/text_rules.h"
#include "format/text/row_reader.h"
#include "schema/type_text.h"

namespace recolumn::check {
namespace {

using enum FindingCode;

constexpr size_t kMostLines = 100;
constexpr size_t kLongestText = 120;

struct Wording {
  FindingCode code;
  std::string_view fault;   // Follows a count of lines.
  std::string_view advice;  // Empty where `repair` is the cure.
};

// In the order of LineFault::Kind.
constexpr std::array<Wording, 17> kWordings = {{
    {kMisspelledValue, "a value that is no plain {}", ""},
    {kMisspelledValue, "a value that is not nested as {}",
     "declare the column as string, or mend these lines"},
    {kBlankLines, "nothing", ""},
    {kBlankLines, "only separators",
     "each is a row of empty values; delete those that a spreadsheet left"},
    {kFieldCount, "more fields than the table has columns",
     "declare columns for them, if they are wanted"},
    {kFieldCount, "more fields than the others",
     "mend these lines, or declare the SerDe that knows their quotes or escapes"},
    {kFieldCount, "fewer fields than the others",
     "mend these lines; a line break within a value gives two such"},
    {kQuoting, "quotes that the SerDe does not know",
     "declare the table with OpenCSVSerde, as `recolumn crawl` does"},
    {kQuoting, "a separator within quotes that the SerDe does not know",
     "declare the table with OpenCSVSerde, as `recolumn crawl` does"},
    {kQuoting, "a quote within a field",
     "quote the whole field and double the quote, or use `recolumn convert`"},
    {kQuoting, "a quote that is not closed",
     "quote the whole field and double the quote, or use `recolumn convert`"},
    {kQuoting, "an escape character that escapes nothing",
     "set escapeChar to a character that no value holds, or use `recolumn convert`"},
    {kLineBreak, "a line break within quotes",
     "no table of text reads these; use `recolumn convert`"},
    {kExtraColumn, "a key that the table does not declare", "declare it, if it is wanted"},
    {kJsonFraming, "the start of an object that spans lines", ""},
    {kJsonFraming, "an object within an array", ""},
    {kJsonFraming, "an object that another follows", ""},
}};

struct Cause {
  LineFault::Kind kind;
  FieldPath path;
  std::vector<Outcome> outcomes;  // By engine.

  auto operator<=>(const Cause&) const = default;
};

struct Sightings {
  std::string declared;
  Effects effects;
  int64_t count = 0;
  std::vector<LinePlace> lines;
  FileList files;
};

using Faults = std::map<Cause, Sightings>;

void Add(const Scene& scene, const DataFile& file, const LineFault& fault, Faults& faults) {
  if (!fault.path.empty() && !scene.Selects(fault.path)) return;
  if (fault.declared != nullptr && !FindChild(scene.table.columns, fault.path.front())) return;
  Cause cause{fault.kind, fault.path};
  Effects effects;
  for (const Engine engine : scene.subject.engines) {
    Effect effect = PredictLine(engine, *file.shape->text, fault);
    cause.outcomes.push_back(effect.outcome);
    if (effect.outcome != Outcome::kOk) effects[engine] = std::move(effect);
  }
  if (fault.kind == LineFault::Kind::kValue && effects.empty()) return;
  Sightings& seen = faults[cause];
  if (seen.count++ == 0)
    seen = {fault.declared != nullptr ? TypeText(*fault.declared) : "",
            std::move(effects),
            1,
            {},
            {&file}};
  if (seen.lines.size() < kMostLines)
    seen.lines.push_back(
        {file.entry.path, fault.line, std::string(fault.text.substr(0, kLongestText))});
}

Status Scan(Storage& storage, Progress& progress, const Scene& scene, const DataFile& file,
            Faults& faults) {
  RC_ASSIGN(const auto reader, storage.Open(file.entry.path));
  const auto listener = [&](const LineFault& fault) {
    Add(scene, file, fault, faults);
    return Status();
  };
  RC_ASSIGN(const auto rows, text_format::ReadRows(*reader, *file.shape->text, file.shape->schema,
                                                   {listener, /*is_thorough=*/true}));
  RowBatch batch;
  for (bool has_more = true; has_more;) {
    RC_TRY(progress.CheckCancelled());
    RC_ASSIGN(has_more, rows->Next(batch));
  }
  return {};
}

void Merge(Faults& all, Faults own) {
  all.merge(own);
  for (auto& [cause, seen] : own) {
    Sightings& known = all[cause];
    known.count += seen.count;
    Append(known.files, seen.files);
    known.lines.append_range(seen.lines);
    std::ranges::sort(known.lines);
    known.lines.resize(std::min(known.lines.size(), kMostLines));
  }
}

Finding FindingOf(const Scene& scene, const Cause& cause, Sightings seen) {
  const Wording& wording = kWordings[std::to_underlying(cause.kind)];
  const bool is_harmless =
      cause.kind == LineFault::Kind::kExtraFields || cause.kind == LineFault::Kind::kExtraKey;
  const std::string column = cause.path.empty() ? "" : PathText(cause.path);
  Finding finding{
      .code = wording.code,
      .severity = is_harmless ? Severity::kNote : Severity::kWarning,
      .column = column,
      .message = fmt::format(
          "{}{} {} {}", column.empty() ? "" : fmt::format("in column {}, ", Quoted(cause.path)),
          Counted(seen.count, "line"), seen.count == 1 ? "holds" : "hold",
          fmt::format(fmt::runtime(wording.fault), seen.declared)),
      .lines = std::move(seen.lines),
      .effects = std::move(seen.effects),
      .advice = std::string(wording.advice)};
  if (cause.kind == LineFault::Kind::kValue &&
      scene.table.dialect.kind == TextDialect::Kind::kCsv) {
    // OpenCSVSerde has no spelling of NULL that a repair could write.
    finding.cures = {{scene.Command("convert", {"--to", "parquet"}),
                      "rewrites every file, or names the option that the values need"}};
  } else if (cause.kind == LineFault::Kind::kValue) {
    finding.cures = {{scene.RepairCommand({"--column", column}),
                      "spells them anew, or names the option that they need"}};
  } else if (wording.advice.empty()) {
    finding.cures = {{scene.RepairCommand({}), "rewrites " + FilesAndBytes(seen.files)}};
  }
  return Finished(std::move(finding), seen.files);
}

Finding DamageFinding(const Scene& scene, const DataFile& file, const Error& error) {
  return Finished({.code = kUnreadableFile,
                   .message = "1 file cannot be read to its end",
                   .details = {{"found", error.what}, {"at", error.where}},
                   .effects = scene.EffectsOf({Outcome::kError, "meets the same fault"}),
                   .advice = error.next},
                  {&file});
}
}  // namespace

Status FindBadLines(Storage& storage, WorkerPool& pool, Progress& progress, const Scene& scene,
                    Findings& findings) {
  FileList files;
  for (const ShapeGroup& group : scene.groups) {
    if (group.shape->text) Append(files, group.files);
  }
  std::mutex mutex;
  Faults all;
  std::map<const DataFile*, Error> damaged;
  progress.Begin("Reading lines", Progress::Unit::kFiles, std::ssize(files));
  const Status read = pool.ForEach(files.size(), [&](size_t i) -> Status {
    Faults own;
    const Status scanned = Scan(storage, progress, scene, *files[i], own);
    progress.Advance(1);
    const std::scoped_lock lock(mutex);
    Merge(all, std::move(own));
    if (scanned || scanned.error().kind == ErrorKind::kNotFound) return {};
    if (scanned.error().kind != ErrorKind::kBadInput && scanned.error().kind != ErrorKind::kRefused)
      return scanned;
    damaged[files[i]] = scanned.error();
    return {};
  });
  progress.End();
  RC_TRY(read);
  for (auto& [cause, seen] : all) findings.push_back(FindingOf(scene, cause, std::move(seen)));
  for (const auto& [file, error] : damaged) findings.push_back(DamageFinding(scene, *file, error));
  return {};
}

}  // namespace recolumn::check
