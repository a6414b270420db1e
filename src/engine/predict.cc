#include "engine/predict.h"

#include <algorithm>

#include "engine/matching.h"

namespace recolumn {

Result<std::vector<ColumnPrediction>> PredictRead(std::span<const Engine> engines,
                                                  const TableDefinition& table,
                                                  const FileShape& file, const Evidence& evidence) {
  std::map<Engine, Verdict> all_right;
  std::vector<std::pair<Engine, engine::FieldRead>> reads;
  std::vector<engine::Question> questions;
  for (const Engine reader : engines) {
    all_right[reader] = {};
    for (engine::FieldRead& read : engine::HazardousFields(reader, table, file)) {
      questions.push_back(std::move(read.question));
      reads.emplace_back(reader, std::move(read));
    }
  }
  RC_ASSIGN(std::vector<Verdict> verdicts, engine::Settle(questions, file, evidence));

  std::map<std::vector<size_t>, ColumnPrediction> by_place;
  for (size_t i = 0; i < reads.size(); ++i) {
    if (verdicts[i].outcome == Outcome::kOk) continue;
    const auto& [reader, read] = reads[i];
    const auto [entry, is_new] =
        by_place.try_emplace(read.place, read.path, FieldPath{}, all_right);
    ColumnPrediction& prediction = entry->second;
    // A neighbour that is read by mistake is named only if there is nothing better to name.
    if (is_new || verdicts[i].cause != Verdict::Cause::kPosition) {
      prediction.stored_path = read.stored_path;
    }
    prediction.verdicts[reader] = std::move(verdicts[i]);
  }
  std::vector<ColumnPrediction> predictions;
  predictions.reserve(by_place.size());
  for (auto& [place, prediction] : by_place) predictions.push_back(std::move(prediction));
  return predictions;
}

Verdict PredictSubfolder(Engine engine, const TableDefinition& table) {
  const bool is_orc = table.format == FileFormat::kOrc;
  if (IsAthena(engine) || (engine == Engine::kHive31 && is_orc)) return {};
  if (IsHive(engine) && !is_orc)
    return {Outcome::kError, true, "fails on a subfolder, unless it is told to read recursively"};
  return Verdict{Outcome::kWrong, true, "leaves out the rows of files in subfolders"};
}

}  // namespace recolumn
