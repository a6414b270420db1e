// Our files as Arrow's streams. A failure of storage is kept, as Arrow's status cannot carry it.
#pragma once

#include <arrow/io/interfaces.h>

#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

#include "storage/storage.h"

namespace recolumn {

class WriterStream final : public arrow::io::OutputStream {
 public:
  using Appender = std::function<Status(std::string_view)>;

  explicit WriterStream(Appender append) : append_(std::move(append)) {}
  explicit WriterStream(FileWriter& out) : append_(std::bind_front(&FileWriter::Append, &out)) {}

  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<int64_t> Tell() const override { return position_; }
  using OutputStream::Write;
  arrow::Status Write(const void* data, int64_t size) override {
    if (outcome_) outcome_ = append_({static_cast<const char*>(data), static_cast<size_t>(size)});
    position_ += size;
    return arrow::Status::OK();
  }

  /// Nothing is written after a failure.
  const Status& outcome() const { return outcome_; }
  /// Keeps a writer's destructor from making an abandoned file look complete.
  void Abandon() { outcome_ = Fail(ErrorKind::kInternal, "the file was abandoned"); }

 private:
  Appender append_;
  int64_t position_ = 0;
  Status outcome_;
};

}  // namespace recolumn
