// Prints the engine rules as Markdown, for docs/engines.md.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "engine/leaf_rules.h"
#include "schema/type_text.h"

namespace recolumn::engine {
namespace {

using enum TypeKind;

struct Stored {
  std::string label;
  Type type;
};

Stored In(Physical physical, Type type, std::string_view note = "") {
  type.physical = physical;
  return {TypeText(type) + std::string(note), std::move(type)};
}

Type Timestamp(int precision, bool is_instant = false) {
  return {.kind = kTimestamp, .precision = precision, .is_instant = is_instant};
}

std::vector<Stored> ParquetTypes() {
  return {In(Physical::kInt32, Type::Of(kVoid)),
          In(Physical::kBoolean, Type::Of(kBoolean)),
          In(Physical::kInt32, Type::Integer(8)),
          In(Physical::kInt32, Type::Integer(32)),
          In(Physical::kInt64, Type::Integer(64)),
          In(Physical::kInt32, Type::Integer(32, true)),
          In(Physical::kInt64, Type::Integer(64, true)),
          In(Physical::kFloat, Type::Floating(32)),
          In(Physical::kDouble, Type::Floating(64)),
          In(Physical::kInt32, Type::Decimal(9, 2), " in INT32"),
          In(Physical::kInt64, Type::Decimal(10, 3), " in INT64"),
          In(Physical::kFixedBytes, Type::Decimal(9, 2), " in fixed bytes"),
          In(Physical::kBytes, Type::Decimal(9, 2), " in a byte array"),
          In(Physical::kBytes, Type::Of(kString)),
          In(Physical::kBytes, Type::Of(kBinary)),
          In(Physical::kFixedBytes, Type::Of(kBinary), " of fixed length"),
          In(Physical::kInt32, Type::Of(kDate)),
          In(Physical::kInt32, {.kind = kDate, .calendar = Calendar::kHybrid},
             " in the hybrid calendar"),
          In(Physical::kInt32, {.kind = kTime, .precision = 3}),
          In(Physical::kInt64, {.kind = kTime, .precision = 6}),
          In(Physical::kInt64, Timestamp(3)),
          In(Physical::kInt64, Timestamp(6)),
          In(Physical::kInt64, Timestamp(9)),
          In(Physical::kInt96, Timestamp(9), " in INT96")};
}

std::vector<Stored> OrcTypes() {
  std::vector<Stored> types;
  for (const Type& type :
       {Type::Of(kBoolean), Type::Integer(8), Type::Integer(32), Type::Integer(64),
        Type::Floating(32), Type::Floating(64), Type::Decimal(9, 2), Type::Decimal(10, 3),
        Type::Of(kString), Type{.kind = kChar, .length = 8}, Type::Of(kBinary), Type::Of(kDate),
        Timestamp(9)}) {
    types.push_back(In(Physical::kNone, type));
  }
  types.push_back(In(Physical::kNone, Timestamp(9, true), " with local time zone"));
  return types;
}

std::vector<Type> DeclaredTypes() {
  return {Type::Of(kBoolean),
          Type::Integer(8),
          Type::Integer(32),
          Type::Integer(64),
          Type::Floating(32),
          Type::Floating(64),
          Type::Decimal(9, 2),
          Type::Decimal(12, 3),
          Type::Decimal(20, 0),
          Type::Of(kString),
          {.kind = kVarchar, .length = 5},
          {.kind = kChar, .length = 5},
          Type::Of(kBinary),
          Type::Of(kDate),
          Type::Timestamp()};
}

class Page {
 public:
  /// With `like`, only the rows that differ from that engine's.
  void AddGrid(FileFormat format, Engine engine, std::optional<Engine> like = {}) {
    const bool is_orc = format == FileFormat::kOrc;
    const FileShape file{.format = format, .writer = is_orc ? "ORC C++" : ""};
    std::string rows;
    for (const Stored& stored : is_orc ? OrcTypes() : ParquetTypes()) {
      const std::string row = Row(engine, file, stored);
      if (!like || row != Row(*like, file, stored)) rows += row;
    }
    grids_ += fmt::format("\n### {} in {}\n\n", is_orc ? "ORC" : "Parquet", EngineName(engine));
    if (like) {
      grids_ += fmt::format("As in {}{}\n", EngineName(*like), rows.empty() ? "." : ", except:\n");
    }
    if (rows.empty()) return;
    std::string heads = "| Stored |", line = "|---|";
    for (const Type& declared : DeclaredTypes()) {
      heads += fmt::format(" {} |", TypeText(declared));
      line += "---|";
    }
    grids_ += fmt::format("{}\n{}\n{}", heads, line, rows);
  }

  void Print() const {
    fmt::print("| Rule | Outcome | The engine | When |\n|---|---|---|---|\n");
    for (const auto& [outcome, rules] : rules_) {
      for (size_t i = 0; i < rules.size(); ++i) {
        fmt::print("| {} | {} | {} |\n", Name(outcome, i), OutcomeName(outcome), rules[i]);
      }
    }
    fmt::print("{}", grids_);
  }

 private:
  static std::string Name(Outcome outcome, size_t index) {
    return fmt::format("{}{}", ".RNWE"[static_cast<int>(outcome)], index + 1);
  }

  std::string NameOf(const Hazard& hazard) {
    std::string rule = fmt::format("{} | {}", hazard.reason, hazard.when.text);
    if (hazard.when.pages == Pages::kDictionary) rule += ", with a dictionary";
    if (hazard.when.pages == Pages::kPlain) rule += ", with plain pages";
    if (hazard.by_filter) rule += ", in a filter";
    std::vector<std::string>& rules = rules_[hazard.outcome];
    if (!std::ranges::contains(rules, rule)) rules.push_back(rule);
    return Name(hazard.outcome, std::ranges::find(rules, rule) - rules.begin());
  }

  std::string Row(Engine engine, const FileShape& file, const Stored& stored) {
    std::string row = fmt::format("| {} |", stored.label);
    for (const Type& declared : DeclaredTypes()) {
      std::vector<std::string> names;
      for (const Hazard& hazard : LeafHazards({engine, file, stored.type, declared})) {
        names.push_back(NameOf(hazard));
      }
      row += names.empty() ? " ok |" : fmt::format(" {} |", fmt::join(names, " "));
    }
    return row + "\n";
  }

  std::map<Outcome, std::vector<std::string>, std::greater<>> rules_;
  std::string grids_;
};

}  // namespace
}  // namespace recolumn::engine

int main() {
  using enum recolumn::Engine;
  recolumn::engine::Page page;
  for (const auto format : {recolumn::FileFormat::kParquet, recolumn::FileFormat::kOrc}) {
    page.AddGrid(format, kSpark41);
    page.AddGrid(format, kSpark35, kSpark41);
    page.AddGrid(format, kSpark33, kSpark35);
    page.AddGrid(format, kTrino434);
    page.AddGrid(format, kAthena, kTrino434);
    page.AddGrid(format, kAthena1, kAthena);
    page.AddGrid(format, kHive4);
    page.AddGrid(format, kHive31, kHive4);
  }
  page.Print();
}
