#include "format/memory_file.h"

#include "storage/whole_file.h"

namespace recolumn {

Status MemoryFile::ReadAt(int64_t offset, std::span<char> out) {
  if (offset < 0 || std::ssize(out) > std::ssize(bytes_) - offset)
    return FailAt(ErrorKind::kBadInput, entry_.path, "the file ends too early");
  bytes_.copy(out.data(), out.size(), offset);
  return {};
}

Status MemoryFile::Append(std::string_view bytes) {
  bytes_ += bytes;
  entry_.version.size = std::ssize(bytes_);
  return {};
}

Status MemoryFile::AppendRange(FileReader& source, int64_t offset, int64_t length) {
  return ReadRange(source, offset, length).and_then([&](const std::string& bytes) {
    return Append(bytes);
  });
}

}  // namespace recolumn
