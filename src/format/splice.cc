#include "format/splice.h"

#include <algorithm>
#include <utility>

#include "format/output.h"
#include "storage/whole_file.h"

namespace recolumn {

Result<std::unique_ptr<FileReader>> OpenForMerge(Storage& storage, const FileEntry& file) {
  constexpr int64_t kSmallFile = int64_t{256} << 10;
  RC_ASSIGN(auto reader, storage.Open(file.path));
  if (reader->entry().version != file.version)
    return FailAt(ErrorKind::kConflict, file.path, "the file has changed");
  if (file.version.size > kSmallFile) return reader;
  RC_ASSIGN(std::string bytes, ReadRange(*reader, 0, file.version.size));
  return std::make_unique<MemoryFile>(file, std::move(bytes));
}

Status Splicer::Append(std::string_view bytes) {
  RC_TRY(Flush());
  position_ += std::ssize(bytes);
  return out_.Append(bytes);
}

Status Splicer::Copy(FileReader& source, int64_t offset, int64_t length) {
  if (length == 0) return {};
  if (&source != pending_source_ || offset != pending_offset_ + pending_length_) {
    RC_TRY(Flush());
    pending_source_ = &source;
    pending_offset_ = offset;
  }
  pending_length_ += length;
  position_ += length;
  return {};
}

Status Splicer::Flush() {
  FileReader* source = std::exchange(pending_source_, nullptr);
  if (source == nullptr) return {};
  const int64_t length = std::exchange(pending_length_, 0);
  const int64_t probed = std::min<int64_t>(length, 64);
  for (const int64_t within : {int64_t{0}, length - probed}) {
    RC_ASSIGN(std::string bytes, ReadRange(*source, pending_offset_ + within, probed));
    probes_.emplace_back(position_ - length + within, std::move(bytes));
  }
  const auto* memory = dynamic_cast<const MemoryFile*>(source);
  return memory != nullptr ? out_.Append(memory->bytes().substr(pending_offset_, length))
                           : out_.AppendRange(*source, pending_offset_, length);
}

Status Splicer::Verify(FileReader& written) const {
  RC_TRY(Expect(written.entry().version.size == position_, "its size is wrong"));
  for (const auto& [offset, bytes] : probes_) {
    RC_ASSIGN(const std::string found, ReadRange(written, offset, std::ssize(bytes)));
    RC_TRY(Expect(found == bytes, "copied bytes differ from the source's"));
  }
  return {};
}

}  // namespace recolumn
