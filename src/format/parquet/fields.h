// The field numbers and constants of Parquet's Thrift structures.
#pragma once

#include <cstdint>
#include <string_view>

namespace recolumn::parquet_format {

inline constexpr std::string_view kMagic = "PAR1";
inline constexpr std::string_view kEncryptedMagic = "PARE";

using FieldId = int16_t;

namespace file_meta {
inline constexpr FieldId kSchema = 2, kRows = 3, kRowGroups = 4, kKeyValues = 5, kCreatedBy = 6,
                         kColumnOrders = 7, kEncryption = 8, kLastKnown = 9;
}
namespace key_value {
inline constexpr FieldId kKey = 1, kValue = 2;
}
namespace column_order {
inline constexpr FieldId kByType = 1;
}
namespace element {
inline constexpr FieldId kType = 1, kLength = 2, kRepetition = 3, kName = 4, kChildren = 5,
                         kConverted = 6, kScale = 7, kPrecision = 8, kLogical = 10;
}
namespace logical {
inline constexpr FieldId kString = 1, kMap = 2, kList = 3, kEnum = 4, kDecimal = 5, kDate = 6,
                         kTime = 7, kTimestamp = 8, kInteger = 10, kNull = 11, kJson = 12,
                         kBson = 13, kUuid = 14, kFloat16 = 15, kGeometry = 17, kGeography = 18;
// Within a decimal, an integer, and a time or timestamp.
inline constexpr FieldId kScale = 1, kPrecision = 2, kBits = 1, kIsSigned = 2, kIsUtc = 1,
                         kUnit = 2;
}  // namespace logical
namespace row_group {
inline constexpr FieldId kColumns = 1, kUncompressedSize = 2, kRows = 3, kSorting = 4, kOffset = 5,
                         kStoredSize = 6, kOrdinal = 7, kLastKnown = 7;
}
namespace sorting_column {
inline constexpr FieldId kLeaf = 1;
}
namespace column_chunk {
inline constexpr FieldId kFilePath = 1, kFileOffset = 2, kMeta = 3, kOffsetIndexOffset = 4,
                         kOffsetIndexLength = 5, kColumnIndexOffset = 6, kColumnIndexLength = 7,
                         kLastKnown = 9;
}
namespace chunk_meta {
inline constexpr FieldId kType = 1, kEncodings = 2, kPath = 3, kCodec = 4, kValues = 5,
                         kUncompressedSize = 6, kStoredSize = 7, kKeyValues = 8, kDataOffset = 9,
                         kIndexPageOffset = 10, kDictionaryOffset = 11, kStatistics = 12,
                         kEncodingStats = 13, kBloomOffset = 14, kBloomLength = 15,
                         kSizeStatistics = 16, kLastKnown = 17;
}
namespace statistics {
inline constexpr FieldId kLegacyMax = 1, kLegacyMin = 2, kNulls = 3, kMax = 5, kMin = 6,
                         kMaxIsExact = 7, kMinIsExact = 8;
}
namespace size_statistics {
inline constexpr FieldId kUnencodedBytes = 1;
}
namespace encoding_stats {
inline constexpr FieldId kPageType = 1, kEncoding = 2, kCount = 3;
}
namespace page_header {
inline constexpr FieldId kType = 1, kUncompressedSize = 2, kStoredSize = 3, kChecksum = 4,
                         kData = 5, kDictionary = 7, kDataV2 = 8;
// Within each of the three.
inline constexpr FieldId kValues = 1;
}  // namespace page_header
namespace data_page {
inline constexpr FieldId kEncoding = 2, kDefinitionEncoding = 3, kRepetitionEncoding = 4,
                         kStatistics = 5;
}
namespace data_page_v2 {
inline constexpr FieldId kEncoding = 4, kDefinitionLength = 5, kRepetitionLength = 6,
                         kIsCompressed = 7, kStatistics = 8;
}
namespace dictionary_page {
inline constexpr FieldId kEncoding = 2, kIsSorted = 3;
}
namespace offset_index {
inline constexpr FieldId kPages = 1;
// Within a page's location.
inline constexpr FieldId kOffset = 1, kSize = 2, kFirstRow = 3;
}  // namespace offset_index
namespace column_index {
inline constexpr FieldId kNullPages = 1, kMins = 2, kMaxes = 3, kOrder = 4, kNulls = 5;
inline constexpr int64_t kUnordered = 0, kAscending = 1, kDescending = 2;
}  // namespace column_index
namespace bloom_header {
inline constexpr FieldId kBytes = 1;
}

namespace repetition {
inline constexpr int64_t kRequired = 0, kOptional = 1, kRepeated = 2;
}
namespace converted {
inline constexpr int64_t kUtf8 = 0, kMap = 1, kMapKeyValue = 2, kList = 3, kEnum = 4, kDecimal = 5,
                         kDate = 6, kTimeMillis = 7, kTimeMicros = 8, kTimestampMillis = 9,
                         kTimestampMicros = 10, kUint8 = 11, kUint64 = 14, kInt8 = 15, kInt64 = 18,
                         kJson = 19, kBson = 20, kInterval = 21;
}
namespace page_type {
inline constexpr int64_t kData = 0, kDictionary = 2, kDataV2 = 3;
}
namespace encoding {
inline constexpr int64_t kPlain = 0, kPlainDictionary = 2, kRle = 3, kBitPacked = 4, kDelta = 5,
                         kDeltaLength = 6, kDeltaBytes = 7, kRleDictionary = 8, kStreamSplit = 9;
constexpr bool IsDictionary(int64_t value) {
  return value == kPlainDictionary || value == kRleDictionary;
}
}  // namespace encoding
namespace codec {
inline constexpr int64_t kNone = 0;
}

}  // namespace recolumn::parquet_format
