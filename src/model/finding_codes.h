// The catalogue of findings. Scripts rely on the codes, so none is changed or used again.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace recolumn {

enum class FindingCode {
  // S: stored types.
  kTypeConflict,
  kUnmappedType,
  kTypeMismatch,
  kOverflow,
  kMisreadForm,
  kRoundedTime,
  kVoidColumn,
  kLargeDouble,
  kCalendar,
  kWriterZones,
  // N: names, and copies of the schema.
  kMissingColumn,
  kExtraColumn,
  kProbableRename,
  kReadByPosition,
  kCaseClash,
  kUnparsableName,
  kStaleTableCopy,
  kStaleFooterCopy,
  kKeyInFile,
  kLetterCase,
  kPlaceholderNames,
  kStalePartition,
  kSpacesInType,
  kLateFile,
  // L: files and folders.
  kUnreadableFile,
  kEncryptedFile,
  kOtherFormat,
  kTwinFolders,
  kMisplacedFile,
  kBadPartitionValue,
  kSubfolder,
  kBuckets,
  kLink,
  kManagedTable,
  kNoData,
  kEmptyPartition,
  kSharedFolder,
  kPartitionFormat,
  kUnregisteredFolder,
  kFence,
  kArchived,
  kTransactional,
  kSmallFiles,
  kHugeFiles,
  kSkew,
  // T: lines of text.
  kMisspelledValue,
  kFieldCount,
  kQuoting,
  kLineBreak,
  kJsonFraming,
  kHeaderLines,
  kHeadersDiffer,
  kBlankLines,
  kCsvTypes,
  kGuessedText,
};

/// What an engine prints. "…" stands for names and values.
struct ErrorText {
  std::string_view engine;
  std::string_view text;
};

struct Explanation {
  FindingCode id;
  std::string_view code;  // "S103".
  std::string_view title;
  std::string_view cause;
  std::string_view effect;
  std::string_view cure;
  std::vector<ErrorText> errors;
};

/// In the order of FindingCode.
std::span<const Explanation> Explanations();

const Explanation& ExplanationOf(FindingCode code);

/// Takes any letter case. An unknown code is kUsage.
Result<FindingCode> ParseFindingCode(std::string_view text);

}  // namespace recolumn
