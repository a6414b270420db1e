#include "engine/matching.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "engine/leaf_rules.h"

namespace recolumn {
namespace {

using engine::FieldRead;
using engine::Hazard;
using engine::Hazards;
using enum Outcome;
using enum Verdict::Cause;

constexpr std::string_view kTwinNames =
    "cannot choose between names that differ only in letter case";

/// Old Hive versions wrote _col0, _col1 and so on, and left the names to the catalog.
bool HasOnlyPlaceholders(const FileShape& file) {
  return file.format == FileFormat::kOrc && !file.schema.children.empty() &&
         std::ranges::all_of(file.schema.children,
                             [](const Field& column) { return column.name.starts_with("_col"); });
}

/// The children of a struct by their lower-case names.
class NameIndex {
 public:
  explicit NameIndex(const Type& parent) {
    for (size_t i = 0; i < parent.children.size(); ++i) {
      std::vector<size_t>& places = places_[LowerCase(parent.children[i].name)];
      places.push_back(i);
      has_twins_ |= places.size() > 1;
    }
  }

  std::span<const size_t> Find(std::string_view name) const {
    const auto found = places_.find(LowerCase(name));
    return found == places_.end() ? std::span<const size_t>() : found->second;
  }

  bool has_twins() const { return has_twins_; }

 private:
  std::unordered_map<std::string, std::vector<size_t>> places_;
  bool has_twins_ = false;
};

/// The stored child that an engine takes for a declared one, and what is wrong with that choice.
struct Match {
  std::optional<size_t> child;
  std::optional<Hazard> hazard;
};

class Matcher {
 public:
  Matcher(Engine engine, const TableDefinition& table, const FileShape& file)
      : engine_(engine), table_(table), file_(file) {}

  std::vector<FieldRead> Run() && {
    VisitChildren(table_.columns, file_.schema, 0);
    AddUnknownTypes();
    AddUnusableNames();
    return std::move(reads_);
  }

 private:
  bool IsOrc() const { return file_.format == FileFormat::kOrc; }
  bool AtTop() const { return here_.path.empty(); }

  /// One column of a type that the engine does not know fails the whole file, declared or not.
  void AddUnknownTypes() {
    if (!HasUnknownType(file_.schema)) return;
    const Hazard hazard{kError, "cannot open a file that has a column of this type"};
    size_t number = 0;
    for (Leaf& leaf : LeavesOf(file_.schema)) {
      ++number;
      if (!HasUnknownType(*leaf.type)) continue;
      const auto read = std::ranges::find(reads_, leaf.path, &FieldRead::stored_path);
      if (read != reads_.end()) {
        read->question.hazards = {hazard};
        continue;
      }
      reads_.push_back({.place = {table_.columns.children.size(), number},
                        .path = leaf.path,
                        .stored_path = leaf.path,
                        .question = {.hazards = {hazard}}});
    }
  }

  bool HasUnknownType(const Type& type) const {
    if (type.IsNested()) {
      return std::ranges::any_of(type.children,
                                 [&](const Field& child) { return HasUnknownType(child.type); });
    }
    if (IsOrc()) return (IsSpark(engine_) || IsHive(engine_)) && type.is_instant;
    return type.kind == TypeKind::kFloating && type.bits == 16 && engine_ != Engine::kSpark41 &&
           engine_ != Engine::kHive31;
  }

  std::vector<Match> MatchByPosition(const Type& declared, const Type& stored) const {
    const NameIndex stored_names(stored), declared_names(declared);
    std::vector<Match> matches(declared.children.size());
    for (size_t i = 0; i < matches.size(); ++i) {
      const auto namesakes = stored_names.Find(declared.children[i].name);
      if (i < stored.children.size()) matches[i].child = i;
      if (std::ranges::contains(namesakes, i) &&
          (namesakes.size() == 1 || FindChild(stored, declared.children[i].name) == i)) {
        continue;
      }
      // A name that only the table has, over one that only the file has, is a rename.
      const bool is_claimed =
          matches[i].child && !declared_names.Find(stored.children[i].name).empty();
      if (matches[i].child && (is_claimed || !namesakes.empty())) {
        matches[i].hazard = {
            kWrong, "reads by position, and so shows another column's values", {}, kPosition};
      } else if (!namesakes.empty()) {
        matches[i].hazard = {
            kNull, "reads by position, and the file has no column there", {}, kPosition};
      }
    }
    if (IsSpark(engine_) && IsOrc() && !matches.empty() &&
        stored.children.size() > matches.size()) {
      matches.back().hazard = {
          kError, "reads by position, and fails if the file has more columns", {}, kPosition};
    }
    return matches;
  }

  Match MatchInHive(const std::string& name, const Type& stored,
                    std::span<const size_t> namesakes) const {
    if (IsOrc()) {
      const auto is_lower = [&](size_t i) { return stored.children[i].name == LowerCase(name); };
      if (const auto found = std::ranges::find_if(namesakes, is_lower); found != namesakes.end())
        return {*found};
      return {namesakes.back(),
              Hazard{kNull, "finds an ORC field only under a name in lower case", {}, kLetterCase}};
    }
    const size_t child = engine_ == Engine::kHive31 ? namesakes.front() : namesakes.back();
    if (namesakes.size() == 1 || stored.children[child].name == name) return {child};
    return {child, Hazard{kWrong,
                          "takes the wrong one of two names that differ only in letter case",
                          {},
                          kNameClash}};
  }

  /// Hive writes the names of the columns into strings, and parses those again.
  void AddUnusableNames() {
    for (size_t i = 0; IsHive(engine_) && i < table_.columns.children.size(); ++i) {
      const std::string& name = table_.columns.children[i].name;
      if (name.find_first_of(file_.format == FileFormat::kParquet ? ".: " : ".:") ==
          std::string::npos)
        continue;
      reads_.push_back({.place = {i},
                        .path = {name},
                        .stored_path = {name},
                        .question = {.hazards = {{kError, "takes no column of such a name"}}}});
    }
  }

  std::vector<Match> MatchByName(const Type& declared, const Type& stored) const {
    const NameIndex names(stored);
    std::vector<Match> matches(declared.children.size());
    for (size_t i = 0; i < matches.size(); ++i) {
      const std::string& name = declared.children[i].name;
      const auto namesakes = names.Find(name);
      if (namesakes.empty()) continue;
      auto& [child, hazard] = matches[i];
      child = namesakes.back();
      if (file_.text) continue;
      if (IsHive(engine_)) {
        matches[i] = MatchInHive(name, stored, namesakes);
      } else if (namesakes.size() > 1 && IsSpark(engine_) && IsOrc() && !AtTop()) {
        if (stored.children[*child].name == name) continue;
        hazard = {
            kWrong, "takes the last of the names that differ only in letter case", {}, kNameClash};
      } else if (namesakes.size() > 1 || (names.has_twins() && !IsSpark(engine_) && !AtTop())) {
        // Trino indexes all of a struct's fields, declared or not.
        hazard = {kError, kTwinNames, {}, kNameClash};
      } else if (IsSpark(engine_) && IsOrc() && name.contains('`')) {
        hazard = {kNull, "does not find an ORC column with a backtick in its name"};
      }
    }
    return matches;
  }

  std::vector<Match> MatchChildren(const Type& declared, const Type& stored) const {
    if (declared.kind != TypeKind::kStruct) {
      std::vector<Match> matches(std::min(declared.children.size(), stored.children.size()));
      for (size_t i = 0; i < matches.size(); ++i) matches[i].child = i;
      return matches;
    }
    return (AtTop() || file_.text) && ReadsByPosition(engine_, table_, file_)
               ? MatchByPosition(declared, stored)
               : MatchByName(declared, stored);
  }

  void VisitChildren(const Type& declared, const Type& stored, size_t first_leaf) {
    std::vector<size_t> first_leaves;
    for (const Field& child : stored.children) {
      first_leaves.push_back(first_leaf);
      first_leaf += CountLeaves(child.type);
    }
    const std::vector<Match> matches = MatchChildren(declared, stored);
    for (size_t i = 0; i < matches.size(); ++i) {
      const auto& [child, hazard] = matches[i];
      const Field& field = declared.children[i];
      here_.place.push_back(i);
      here_.path.push_back(field.name);
      if (child) here_.stored_path.push_back(stored.children[*child].name);
      if (child) {
        Visit(field.type, stored.children[*child].type, first_leaves[*child], hazard);
        here_.stored_path.pop_back();
      } else if (hazard) {
        Add({.hazards = {*hazard}});
        reads_.back().stored_path.clear();
      }
      here_.path.pop_back();
      here_.place.pop_back();
    }
  }

  Hazard NestingHazard(const Type& declared, const Type& stored) const {
    const bool is_swapped =
        (declared.kind == TypeKind::kStruct && stored.kind == TypeKind::kArray) ||
        (declared.kind == TypeKind::kArray && stored.kind == TypeKind::kStruct &&
         stored.children.size() > 1);
    if (is_swapped && !IsSpark(engine_) && !IsOrc() &&
        (!IsHive(engine_) || declared.kind == TypeKind::kStruct)) {
      return {kNull, "shows NULL, as the file nests the column differently"};
    }
    // Spark 3.3 reads nested columns row by row, and takes what it finds.
    if (engine_ == Engine::kSpark33 && !IsOrc()) {
      if (declared.kind == TypeKind::kStruct && stored.kind == TypeKind::kArray) {
        return {kNull, "shows NULL, as the file nests the column differently"};
      }
      if (declared.kind == TypeKind::kArray && !stored.IsNested()) {
        return {kWrong, "wraps each value in an array, and shows NULL as an empty one"};
      }
    }
    return {kError, "fails, as the file nests the column differently"};
  }

  void Visit(const Type& declared, const Type& stored, size_t leaf,
             const std::optional<Hazard>& mismatch) {
    engine::Question question;
    // Hive leaves an array or a map alone that has no value.
    const bool is_idle =
        IsHive(engine_) && stored.kind == TypeKind::kVoid && declared.kind != TypeKind::kStruct;
    if (is_idle || (mismatch && file_.text)) {
      // The types have no say.
    } else if (!declared.IsNested() && !stored.IsNested()) {
      const engine::Place place{
          .is_nested = here_.path.size() > 1,
          .is_repeated = repeated_levels_ > 0,
          .is_empty = std::ranges::binary_search(file_.null_leaves, static_cast<int>(leaf))};
      // The values of text are its spellings, whatever was declared.
      static const Type kSpelling = Type::Of(TypeKind::kString);
      question = {leaf, file_.text ? &kSpelling : &stored,
                  engine::LeafHazards({engine_, file_, stored, declared, place})};
    } else if (declared.kind != stored.kind) {
      question.hazards = {NestingHazard(declared, stored)};
    } else if (!mismatch) {
      const int repeats = declared.kind == TypeKind::kStruct ? 0 : 1;
      repeated_levels_ += repeats;
      VisitChildren(declared, stored, leaf);
      repeated_levels_ -= repeats;
    }
    if (mismatch) {
      // Whatever the types then do, the cure is to have the right field read.
      for (Hazard& hazard : question.hazards) hazard.cause = mismatch->cause;
      question.hazards.insert(question.hazards.begin(), *mismatch);
    }
    if (!question.hazards.empty()) Add(std::move(question));
  }

  void Add(engine::Question question) {
    reads_.push_back(here_);
    reads_.back().question = std::move(question);
  }

  Engine engine_;
  const TableDefinition& table_;
  const FileShape& file_;
  FieldRead here_;
  int repeated_levels_ = 0;
  std::vector<FieldRead> reads_;
};

}  // namespace

bool ReadsByPosition(Engine engine, const TableDefinition& table, const FileShape& file) {
  if (file.text) return !file.text->dialect.IsJson();
  const bool is_orc = file.format == FileFormat::kOrc;
  if (IsSpark(engine) || (engine == Engine::kHive31 && is_orc)) return HasOnlyPlaceholders(file);
  if (engine == Engine::kTrino434 || (engine == Engine::kHive4 && is_orc)) return is_orc;
  const auto access =
      table.serde_parameters.find(std::string(FormatName(file.format)) + ".column.index.access");
  if (access == table.serde_parameters.end()) return is_orc;
  return EqualsIgnoringCase(access->second, "true");
}

std::vector<FieldRead> engine::HazardousFields(Engine engine, const TableDefinition& table,
                                               const FileShape& file) {
  return Matcher(engine, table, file).Run();
}

}  // namespace recolumn
