// Thrift data with no schema, so that fields from newer writers survive an edit.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "base/thrift_cursor.h"

namespace recolumn::thrift {

/// Reading a field that is missing, or of another kind, gives an empty value and never fails.
struct Value {
  Kind kind = Kind::kStruct;
  Kind element = Kind::kStruct;  // Of a list or a set, or of a map's keys.
  Kind mapped = Kind::kStruct;
  int16_t id = 0;  // Within the parent struct.
  int64_t number = 0;
  std::string bytes;
  std::vector<Value> items;  // Fields, elements, or keys and values in turn.

  const Value* Find(int16_t field) const;
  Value* Find(int16_t field);
  bool Has(int16_t field) const { return Find(field) != nullptr; }
  const Value& operator[](int16_t field) const;
  std::optional<int64_t> Optional(int16_t field) const;

  /// Adds or replaces a field, and returns the struct.
  Value& Set(int16_t field, Value value);
  Value& Erase(int16_t field);

  bool operator==(const Value&) const = default;
};

Value Bool(bool value);
Value I8(int64_t value);
Value I32(int64_t value);
Value I64(int64_t value);
Value Binary(std::string value);
Value List(Kind element, std::vector<Value> items = {});
/// A struct of one field, which is also how a union is written.
Value Single(int16_t field, Value value = {});

/// Is asked about each field, with the numbers of those above it.
using FieldFilter = bool (*)(std::span<const int16_t> path);

/// Reads the struct that `bytes` starts with, and tells its length if asked.
Result<Value> Parse(std::string_view bytes, size_t* length = nullptr, FieldFilter wants = nullptr);
/// Inside Walk: the value that the cursor stands at.
Value Read(Cursor& cursor, Kind kind);

std::string Serialize(const Value& value);

}  // namespace recolumn::thrift
