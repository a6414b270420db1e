// The numbers that the ORC specification gives to the fields that recolumn uses.
#pragma once

namespace recolumn::orc_format {

namespace postscript {
constexpr int kFooterLength = 1, kCodec = 2, kBlockSize = 3, kVersion = 4, kMetadataLength = 5;
}
namespace footer {
constexpr int kContentLength = 2, kStripes = 3, kTypes = 4, kUserItems = 5, kRows = 6,
              kStatistics = 7, kStride = 8, kEncryption = 10, kCalendar = 11;
constexpr int kHybrid = 1, kProleptic = 2;
}  // namespace footer
namespace metadata {
constexpr int kStripes = 1, kColumns = 1;
}
namespace pair {
constexpr int kKey = 1, kValue = 2;
}
namespace stripe_entry {
constexpr int kOffset = 1, kIndexLength = 2, kDataLength = 3, kFooterLength = 4, kRows = 5;
}
namespace stripe_footer {
constexpr int kStreams = 1, kEncodings = 2, kZone = 3;
}
namespace encoding {
constexpr int kKind = 1;
}
namespace stream {
constexpr int kKind = 1, kColumn = 2, kLength = 3;
}
namespace type_entry {
constexpr int kKind = 1, kChildren = 2, kNames = 3, kLength = 4, kPrecision = 5, kScale = 6,
              kAttributes = 7;
}
namespace row_index {
constexpr int kEntries = 1, kPositions = 1;
}
namespace bloom_index {
constexpr int kFilters = 1, kHashes = 1;
}

}  // namespace recolumn::orc_format
