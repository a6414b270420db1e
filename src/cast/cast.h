// Exact conversion of values from one leaf type to another.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "model/cast_options.h"
#include "model/value_batch.h"
#include "schema/type.h"

namespace recolumn {

/// A value that has no place in the output.
struct Rejection {
  uint32_t index = 0;         // In the input batch.
  bool becomes_null = false;  // The user asked for that. Otherwise the value is refused.
  /// The cause, and the option that settles it if there is one. It holds no cell value, so that
  /// refusals can be counted by it, and lives as long as the Cast.
  std::string_view reason;
};

/// Fails, naming the way on, if the pair has no meaning or needs an option that is not given.
Status CheckCast(const Type& from, const Type& to, const CastOptions& options);

/// Cheap to make, and for one thread at a time.
class Cast {
 public:
  /// Values pass from `from` through each of `steps`. Timestamps have their precision, is_instant
  /// and calendar set. A pair that CheckCast fails refuses every value, so that a column of NULLs
  /// can take any type. Fails only for options that cannot be used.
  static Result<std::unique_ptr<Cast>> Make(const Type& from, std::span<const Type> steps,
                                            const CastOptions& options);
  /// Values pass through `first`, and then through `second`.
  static std::unique_ptr<Cast> Then(std::unique_ptr<Cast> first, std::unique_ptr<Cast> second);

  virtual ~Cast() = default;

  /// Replaces `out` with the converted values, leaving out the `rejections`, which it replaces
  /// too, in ascending order. `out` may view the bytes of `in`.
  virtual void Apply(const ValueBatch& in, ValueBatch& out, std::vector<Rejection>& rejections) = 0;

  /// Whether every value that is not rejected keeps its number or its bytes, as from int to
  /// smallint or from binary to string.
  virtual bool KeepsValues() const = 0;

  /// Whether a < b always gives cast(a) < cast(b), and no value can become NULL.
  virtual bool KeepsOrder() const = 0;
};

/// The value at `index` as people write it, for refusals and `inspect`. Instants are in UTC.
std::string ValueText(const Type& type, const ValueBatch& batch, size_t index);

}  // namespace recolumn
