// Lets the library write a file in memory.
#pragma once

#include <cstdint>
#include <orc/OrcFile.hh>
#include <string>
#include <tuple>

#include "format/memory_file.h"

namespace recolumn::orc_format {

class MemoryStream final : public orc::OutputStream {
 public:
  explicit MemoryStream(MemoryFile& file) : file_(file) {}

  [[nodiscard]] uint64_t getLength() const override { return file_.bytes().size(); }
  [[nodiscard]] uint64_t getNaturalWriteSize() const override { return 1 << 20; }
  [[nodiscard]] const std::string& getName() const override { return file_.entry().path; }
  void write(const void* data, size_t length) override {
    std::ignore = file_.Append({static_cast<const char*>(data), length});
  }
  void close() override {}

 private:
  MemoryFile& file_;
};

}  // namespace recolumn::orc_format
