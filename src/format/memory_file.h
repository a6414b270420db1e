// A file whose bytes are all in memory.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "storage/storage.h"

namespace recolumn {

class MemoryFile final : public FileReader, public FileWriter {
 public:
  explicit MemoryFile(FileEntry entry, std::string bytes = {})
      : entry_(std::move(entry)), bytes_(std::move(bytes)) {}

  [[nodiscard]] const FileEntry& entry() const override { return entry_; }
  Status ReadAt(int64_t offset, std::span<char> out) override;
  Status Append(std::string_view bytes) override;
  Status AppendRange(FileReader& source, int64_t offset, int64_t length) override;
  Status Flush() override { return {}; }
  Status Finish() override { return {}; }

  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  FileEntry entry_;
  std::string bytes_;
};

}  // namespace recolumn
