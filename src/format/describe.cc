#include "format/describe.h"

#include <algorithm>

#include "format/orc/describe.h"
#include "format/parquet/describe.h"
#include "format/parquet/fields.h"
#include "storage/whole_file.h"

namespace recolumn {
namespace {

// Holds the whole footer of most small files.
constexpr int64_t kTailBytes = 8192;

struct Recognized {
  FileFormat format;
  std::string tail;
};

Result<Recognized> Recognize(FileReader& file) {
  const auto& [path, version] = file.entry();
  const char* next = "remove the file, or set it aside with `recolumn repair --quarantine`";
  if (version.size == 0) return FailAt(ErrorKind::kBadInput, path, "the file is empty", next);
  const int64_t length = std::min(version.size, kTailBytes);
  RC_ASSIGN(std::string tail, ReadRange(file, version.size - length, length));
  if (tail.ends_with(parquet_format::kMagic) || tail.ends_with(parquet_format::kEncryptedMagic)) {
    return Recognized{FileFormat::kParquet, std::move(tail)};
  }
  RC_ASSIGN(const std::string head, ReadRange(file, 0, std::min<int64_t>(version.size, 4)));
  if (head.starts_with("ORC")) return Recognized{FileFormat::kOrc};
  return FailAt(ErrorKind::kBadInput, path,
                head == parquet_format::kMagic
                    ? "the Parquet file has no footer: it was cut off, or is still being written"
                    : kNeitherFormat,
                next);
}

}  // namespace

Result<FileDescription> DescribeFile(FileReader& file, ShapeCache& shapes) {
  RC_ASSIGN(Recognized seen, Recognize(file));
  if (seen.format == FileFormat::kOrc) return orc_format::Describe(file, shapes);
  return parquet_format::Describe(file, std::move(seen.tail), shapes);
}

Result<FileLayout> InspectFile(FileReader& file) {
  RC_ASSIGN(const Recognized seen, Recognize(file));
  return seen.format == FileFormat::kOrc ? orc_format::Inspect(file)
                                         : parquet_format::Inspect(file);
}

Result<std::vector<LeafSummary>> SummarizeLeaves(FileReader& file) {
  RC_ASSIGN(const Recognized seen, Recognize(file));
  return seen.format == FileFormat::kOrc ? orc_format::Summarize(file)
                                         : parquet_format::Summarize(file);
}

Status ScanLeaf(FileReader& file, size_t leaf, const BatchVisitor& visit) {
  RC_ASSIGN(const Recognized seen, Recognize(file));
  return seen.format == FileFormat::kOrc ? orc_format::Scan(file, leaf, visit)
                                         : parquet_format::Scan(file, leaf, visit);
}

}  // namespace recolumn
