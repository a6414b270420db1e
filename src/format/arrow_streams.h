// Our files as Arrow's streams. A failure of storage is kept, as Arrow's status cannot carry it.
#pragma once

#include <arrow/io/interfaces.h>

#include <cstdint>

#include "storage/storage.h"

namespace recolumn {

class WriterStream final : public arrow::io::OutputStream {
 public:
  explicit WriterStream(FileWriter& out) : out_(out) {}

  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<int64_t> Tell() const override { return position_; }
  using OutputStream::Write;
  arrow::Status Write(const void* data, int64_t size) override {
    if (outcome_)
      outcome_ = out_.Append({static_cast<const char*>(data), static_cast<size_t>(size)});
    position_ += size;
    return arrow::Status::OK();
  }

  /// Nothing is written after a failure.
  const Status& outcome() const { return outcome_; }
  /// Keeps a writer's destructor from making an abandoned file look complete.
  void Abandon() { outcome_ = Fail(ErrorKind::kInternal, "the file was abandoned"); }

 private:
  FileWriter& out_;
  int64_t position_ = 0;
  Status outcome_;
};

}  // namespace recolumn
