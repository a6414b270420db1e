// The type that holds all the values of a field of text.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/text/json_tree.h"
#include "model/text_shape.h"

namespace recolumn::text_format {

/// Where a value stands.
struct Sighting {
  size_t file = 0;  // Its number among those that are read.
  int64_t line = 0;
  std::string value;

  auto operator<=>(const Sighting&) const = default;
};

class TypeGuess {
 public:
  /// With `only_times`, as for a string of JSON, it is text unless it is a date or a timestamp.
  void AddText(std::string_view text, size_t file, int64_t line, bool only_times = false);
  void AddNode(const JsonNode& node, size_t file, int64_t line);
  /// The field of a struct. It is new if there is none of this name.
  TypeGuess& Member(std::string_view name);
  void Merge(const TypeGuess& other);

  /// Text, where nothing else holds every value. `files` are the paths that sightings count.
  Type Settle(FieldPath& path, std::span<const std::string> files,
              std::vector<TextRemark>& remarks) const;

 private:
  // A member, or with no name an array's element.
  TypeGuess& Child(std::string_view name);
  enum Seen : unsigned {
    kBoolean = 1,
    kInteger = 2,
    kDecimal = 4,
    kDouble = 8,
    kDate = 16,
    kTimestamp = 32,
    kWords = 64,
    kArray = 128,
    kObject = 256
  };

  unsigned Classify(std::string_view text, bool only_times);
  void AddOdd(std::string_view text, Sighting sighting, bool only_times);
  Type LeafType() const;

  unsigned seen_ = 0;
  int64_t values_ = 0;
  int64_t strays_ = 0;
  size_t whole_digits_ = 0;
  size_t scale_ = 0;
  size_t digits_ = 0;
  std::optional<Sighting> odd_;       // It has one meaning, which engines would not find.
  std::optional<Sighting> date_;      // It would be odd among timestamps.
  std::optional<Sighting> doubtful_;  // It may have several.
  std::string_view advice_;           // For that.
  std::vector<std::string> names_;
  std::map<std::string, size_t, std::less<>> places_;  // By every spelling that was seen.
  std::vector<TypeGuess> members_;  // Those of the names. An array's element has an empty one.
};

/// Whether the text is a number, a boolean, a date or a timestamp, as a header's cells seldom are.
bool LooksLikeValue(std::string_view text);

}  // namespace recolumn::text_format
