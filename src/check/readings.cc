#include "check/readings.h"

#include <algorithm>

#include "check/sheet.h"
#include "check/tally.h"

namespace recolumn::check {
namespace {

using Predictions = std::vector<ColumnPrediction>;

class ShapeReader {
 public:
  ShapeReader(const Scene& scene, const ShapeGroup& group, Tally& tally)
      : scene_(scene),
        group_(group),
        shape_(*group.shape),
        tally_(tally),
        alignment_(Align(scene.table.columns, shape_.schema, shape_.null_leaves)) {
    std::erase_if(alignment_.pairs, [&](const FieldPair& pair) {
      if (scene.Selects(pair.path)) return false;
      unselected_leaves_.push_back(pair.leaf);
      return true;
    });
  }

  Status Read(Storage& storage, WorkerPool& pool, Progress& progress) {
    RC_ASSIGN(predictions_, PredictRead(scene_.subject.engines, scene_.table, shape_));
    in_doubt_ = std::ranges::any_of(predictions_, [&](const auto& p) { return IsInDoubt(p); });
    // The values of text are judged line by line, by a rule of its own.
    if (shape_.text || (!in_doubt_ && !scene_.subject.scan &&
                        !Sheet(scene_, shape_, alignment_).DependsOnStatistics())) {
      tally_.Add(ByShape(), group_.files);
      progress.Advance(std::ssize(group_.files));
      return {};
    }
    return pool.ForEach(group_.files.size(), [&](size_t i) -> Status {
      RC_TRY(progress.CheckCancelled());
      progress.Advance(1);
      return ReadFile(storage, *group_.files[i]);
    });
  }

 private:
  /// Whether a closer look at a file could change the prediction.
  bool IsInDoubt(const ColumnPrediction& prediction) const {
    if (!scene_.Selects(prediction.path)) return false;
    const Field* stored = FindField(shape_.schema, prediction.stored_path);
    const bool lacks_bounds = stored != nullptr && stored->type.physical == Physical::kInt96;
    return std::ranges::any_of(prediction.verdicts, [&](const auto& entry) {
      const Verdict& verdict = entry.second;
      // Bounds cannot show that no timestamp is rounded.
      const bool needs_scan = verdict.outcome == Outcome::kRounded ||
                              (lacks_bounds && verdict.cause == Verdict::Cause::kCalendar);
      return !verdict.certain && (scene_.subject.scan || !needs_scan);
    });
  }

  std::vector<Reading> ByShape() const {
    Sheet sheet(scene_, shape_, alignment_);
    sheet.AddPredictions(predictions_);
    return sheet.Take();
  }

  Evidence EvidenceOf(FileProbe& probe) const {
    Evidence evidence{.summary = [&probe](size_t leaf) { return probe.Summary(leaf); }};
    if (!scene_.subject.scan) return evidence;
    const bool by_name = std::ranges::none_of(scene_.subject.engines, [&](Engine engine) {
      return ReadsByPosition(engine, scene_.table, shape_);
    });
    evidence.scan = [this, &probe, by_name](size_t leaf, const BatchVisitor& visit) -> Status {
      if (by_name && std::ranges::contains(unselected_leaves_, leaf)) return {};
      return probe.Scan(leaf, visit);
    };
    return evidence;
  }

  Result<std::vector<Reading>> ByFile(FileProbe& probe) const {
    Sheet sheet(scene_, shape_, alignment_);
    if (in_doubt_) {
      RC_ASSIGN(const Predictions own,
                PredictRead(scene_.subject.engines, scene_.table, shape_, EvidenceOf(probe)));
      sheet.AddPredictions(own);
    } else {
      sheet.AddPredictions(predictions_);
    }
    RC_TRY(sheet.AddValues(probe));
    return sheet.Take();
  }

  Status ReadFile(Storage& storage, const DataFile& file) const {
    FileProbe probe(storage, file.entry, scene_.subject.scan);
    auto readings = ByFile(probe);
    if (!readings) {
      const Error& error = readings.error();
      if (error.kind == ErrorKind::kBadInput || error.kind == ErrorKind::kRefused) {
        tally_.Add(Damage{&file, error.what});
      } else if (error.kind != ErrorKind::kNotFound) {
        return At(file.entry.path, Status(std::unexpected(error)));
      }
      readings = ByShape();
    }
    tally_.Add(*std::move(readings), {&file});
    return {};
  }

  const Scene& scene_;
  const ShapeGroup& group_;
  const FileShape& shape_;
  Tally& tally_;
  Alignment alignment_;
  std::vector<size_t> unselected_leaves_;
  Predictions predictions_;
  bool in_doubt_ = false;
};

/// No footer rules out an old date in INT96, or a text that is too long. Were these errors, every
/// table with such a column would fail.
bool IsMereDoubt(const Reading& reading) {
  const bool is_usual = reading.code == FindingCode::kCalendar ||
                        (reading.code == FindingCode::kOverflow && reading.stored.IsText());
  return is_usual && !reading.misfit &&
         std::ranges::none_of(reading.effects,
                              [](const auto& entry) { return entry.second.certain; });
}

}  // namespace

Result<Readings> ReadColumns(Storage& storage, WorkerPool& pool, Progress& progress,
                             const Scene& scene) {
  Tally tally;
  progress.Begin("Checking", Progress::Unit::kFiles, std::ssize(scene.subject.survey.files));
  const Status done = pool.ForEach(scene.groups.size(), [&](size_t i) {
    return ShapeReader(scene, scene.groups[i], tally).Read(storage, pool, progress);
  });
  progress.End();
  RC_TRY(done);
  return tally.Take();
}

Type RepairedType(const Type& stored, const Type& declared) {
  Type type = declared;
  if (type.kind != TypeKind::kDate && type.kind != TypeKind::kTimestamp) return type;
  type.calendar = stored.calendar;
  if (type.kind == TypeKind::kDate) return type;
  if (type.precision == 0) type.precision = 6;
  type.is_instant = stored.kind != TypeKind::kTimestamp || stored.is_instant;
  return type;
}

Finding FindingOf(const Reading& reading, Severity least, std::string message) {
  Finding finding = Finished({.code = reading.code,
                              .severity = least,
                              .column = PathText(reading.path),
                              .message = std::move(message),
                              .effects = reading.effects},
                             reading.files);
  if (IsMereDoubt(reading)) finding.severity = std::min(finding.severity, Severity::kWarning);
  return finding;
}

}  // namespace recolumn::check
