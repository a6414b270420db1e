// Checking the values of a retyped leaf, and spelling those anew that a SerDe would misread.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cast/cast.h"
#include "format/map_keys.h"
#include "format/rejection_log.h"

namespace recolumn::text_format {

class ValueEditor {
 public:
  enum class Outcome { kKeep, kNull, kRespell };

  static Result<ValueEditor> Make(const FieldPath& path, const FieldMapping& leaf,
                                  const CastOptions& options);

  /// Before the keys of each map.
  void StartMap() { keys_.StartMap(); }
  /// A value that is refused goes to the log, and counts as NULL.
  Result<Outcome> Edit(std::string_view text, int64_t line, bool is_key, RejectionLog& log);
  Status Refuse(std::string_view text, std::string_view reason, int64_t line,
                RejectionLog& log) const;

  /// After any outcome but kNull: the value as every SerDe reads it.
  std::string spelling() const;
  const Type& from() const { return from_; }
  const Type& to() const { return to_; }

 private:
  std::string column_;
  Type from_;  // As it was declared.
  Type to_;
  std::unique_ptr<Cast> cast_;
  bool keeps_plain_values_ = false;  // A value that is spelled plainly stays the same value.
  ValueBatch in_{.lane = Lane::kBytes};
  ValueBatch out_;
  std::vector<Rejection> rejections_;
  std::string binary_;
  MapKeys keys_;
};

/// A rewrite's mapping, made ready for editing lines.
struct EditNode {
  const FieldMapping* mapping = nullptr;
  const Field* stored = nullptr;  // Null for an added field, and for the root.
  bool alters = false;            // Anything within it changes.
  std::optional<ValueEditor> value;
  std::vector<EditNode> children;
  std::vector<std::optional<size_t>> places;  // Among those, of each stored field that is kept.

  /// `rewrite` has to outlive the result.
  static Result<EditNode> Of(const Rewrite& rewrite);
};

}  // namespace recolumn::text_format
