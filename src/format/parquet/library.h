// What the files that call Arrow's Parquet library share.
#pragma once

#include <arrow/memory_pool.h>
#include <parquet/exception.h>
#include <parquet/schema.h>
#include <parquet/types.h>

#include <memory>
#include <vector>

#include "format/parquet/chunk_reader.h"
#include "format/parquet/footer.h"

namespace parquet {
class ColumnWriter;
}

namespace recolumn::parquet_format {

/// Beyond some thousands of entries a dictionary outgrows the processor's cache, and rarely pays.
inline constexpr int64_t kDictionaryBytes = int64_t{128} << 10;

/// Arrow's default pool keeps freed memory for each thread, which doubles the peak on many cores.
inline arrow::MemoryPool* BufferPool() { return arrow::system_memory_pool(); }

/// Carries one of our errors through the library's frames.
struct ErrorInTransit : std::exception {
  explicit ErrorInTransit(Error carried) : error(std::move(carried)) {}
  Error error;
};

inline void ThrowIfFailed(Status status) {
  if (!status) throw ErrorInTransit(std::move(status).error());
}

/// Runs `call`, and turns what the library throws into an error about `file`.
template <typename Call>
auto Guarded(const FileReader& file, Call call) -> decltype(call()) {
  try {
    return call();
  } catch (const ErrorInTransit& transit) {
    return std::unexpected(transit.error);
  } catch (const parquet::ParquetException& thrown) {
    return Damaged(file, thrown.what());
  }
}

/// A schema whose one leaf has these levels and this physical type, and sorts as `type` does.
std::shared_ptr<parquet::schema::GroupNode> SchemaOfOneLeaf(const Type& type, Levels levels);

/// Enough for the library to decode the leaf's physical values.
std::unique_ptr<parquet::ColumnDescriptor> DescriptorOf(const LeafColumn& leaf);

/// Fails for a codec that the library lacks.
Result<parquet::Compression::type> CompressionOf(const Chunk& chunk);

/// Calls `visit` with a value of the library's tag type for `physical`.
template <typename Visit>
auto WithPhysicalType(Physical physical, Visit visit) {
  switch (physical) {
    case Physical::kBoolean:
      return visit(parquet::BooleanType());
    case Physical::kInt32:
      return visit(parquet::Int32Type());
    case Physical::kInt64:
      return visit(parquet::Int64Type());
    case Physical::kInt96:
      return visit(parquet::Int96Type());
    case Physical::kFloat:
      return visit(parquet::FloatType());
    case Physical::kDouble:
      return visit(parquet::DoubleType());
    case Physical::kFixedBytes:
      return visit(parquet::FLBAType());
    default:
      return visit(parquet::ByteArrayType());
  }
}

/// Room for the library to decode values into, which then go to their lane.
class DecodedValues {
 public:
  template <typename T>
  T* Reserve(size_t count) {
    words_.resize(std::max(words_.size(), count * sizeof(T) / sizeof(uint64_t) + 1));
    return reinterpret_cast<T*>(words_.data());
  }

  /// `out` may view this object and the page. Throws for a decimal too large for its lane.
  void MoveTo(const Type& type, size_t count, ValueBatch& out) const;

 private:
  std::vector<uint64_t> words_;
};

/// May throw.
void WriteSlots(const Type& type, const Slots& slots, parquet::ColumnWriter& writer);

}  // namespace recolumn::parquet_format
