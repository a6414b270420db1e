#include "format/orc/orc_file.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <orc/OrcFile.hh>
#include <ostream>
#include <stdexcept>

#include "base/path.h"
#include "base/text.h"
#include "format/orc/fields.h"
#include "format/orc/type_tree_check.h"
#include "format/orc/types.h"

namespace recolumn::orc_format {
namespace {

// Carries a storage error through the library.
struct ReadFailure : std::runtime_error {
  explicit ReadFailure(Error cause) : std::runtime_error(cause.what), error(std::move(cause)) {}
  Error error;
};

class ReaderStream final : public orc::InputStream {
 public:
  explicit ReaderStream(FileReader& file) : file_(file) {}

  uint64_t getLength() const override { return file_.entry().version.size; }
  uint64_t getNaturalReadSize() const override {
    return SchemeOf(getName()).empty() ? 256 << 10 : 2 << 20;
  }
  const std::string& getName() const override { return file_.entry().path; }

  void read(void* buffer, uint64_t length, uint64_t offset) override {
    if (offset > getLength() || length > getLength() - offset) {
      throw orc::ParseError("it points past its own end");
    }
    const Status done = file_.ReadAt(offset, {static_cast<char*>(buffer), length});
    if (!done) throw ReadFailure(done.error());
  }

 private:
  FileReader& file_;
};

// The library's own pool hands out null when a damaged length asks for too much.
class CheckedPool final : public orc::MemoryPool {
 public:
  char* malloc(uint64_t size) override {
    constexpr uint64_t kLargestJavaArray = uint64_t{1} << 31;
    void* memory = size <= kLargestJavaArray ? std::malloc(std::max<uint64_t>(size, 1)) : nullptr;
    if (memory == nullptr) throw orc::ParseError("it asks for more memory than there is");
    return static_cast<char*>(memory);
  }

  void free(char* memory) override { std::free(memory); }
};

// Writers in Java counted days the hybrid way before they recorded it. Others never did.
Calendar CalendarOf(const orc::Reader& reader, const Message& file_footer) {
  const uint64_t recorded = file_footer.Number(footer::kCalendar);
  const bool is_hybrid =
      recorded == 0 ? reader.getWriterId() == orc::ORC_JAVA_WRITER : recorded == footer::kHybrid;
  return is_hybrid ? Calendar::kHybrid : Calendar::kProleptic;
}

bool IsAcidWrapper(const orc::Type& root) {
  constexpr std::array<std::string_view, 6> kNames = {"operation", "originalTransaction", "bucket",
                                                      "rowId",     "currentTransaction",  "row"};
  if (root.getSubtypeCount() != kNames.size()) return false;
  for (size_t i = 0; i < kNames.size(); ++i) {
    if (!EqualsIgnoringCase(root.getFieldName(i), kNames[i])) return false;
    if (i + 1 < kNames.size() && root.getSubtype(i)->getSubtypeCount() > 0) return false;
  }
  return root.getSubtype(kNames.size() - 1)->getKind() == orc::STRUCT;
}

}  // namespace

Result<OrcFile> OpenOrcFile(FileReader& file) {
  static CheckedPool pool;
  thread_local std::ostream discarded_warnings(nullptr);
  OrcFile opened;
  RC_ASSIGN(opened.tail, Tail::Read(file));
  RC_TRY(CheckTypeTree(opened.tail.footer));
  opened.reader = orc::createReader(
      std::make_unique<ReaderStream>(file),
      orc::ReaderOptions().setMemoryPool(pool).setErrorStream(discarded_warnings));
  if (opened.tail.footer.Has(footer::kEncryption)) {
    return Fail(ErrorKind::kRefused, "this ORC file has encrypted columns",
                "have a writer that holds the keys rewrite it without encryption");
  }
  const orc::Type* root = &opened.reader->getType();
  if (root->getKind() != orc::STRUCT) {
    return Fail(ErrorKind::kBadInput, "this ORC file holds bare values, not rows of named columns",
                "write it again with a struct as its top-level type, as every table needs");
  }
  opened.transactional = IsAcidWrapper(*root);
  if (opened.transactional) root = root->getSubtype(root->getSubtypeCount() - 1);
  opened.calendar = CalendarOf(*opened.reader, opened.tail.footer);
  RC_ASSIGN(opened.schema, ConvertType(*root, opened.calendar, opened.leaves));
  return opened;
}

Error ErrorOf(const std::exception& exception) {
  if (const auto* failure = dynamic_cast<const ReadFailure*>(&exception)) return failure->error;
  const std::string said = Printable(exception.what());
  if (LowerCase(said).contains("time zone")) {
    return {.kind = ErrorKind::kBadInput,
            .what = "cannot read this ORC file's timestamps: " + said,
            .next = "install the time zone database, or point TZDIR at it"};
  }
  return Damaged(said).error();
}

}  // namespace recolumn::orc_format
