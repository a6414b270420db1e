// Writing a Parquet or ORC file row by row, and reading it back before it counts.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/rows.h"
#include "format/task.h"

namespace recolumn {

/// The schema as a file will show it, at every depth.
Type AsStoredThroughout(Type type);

/// Reads a new file back, and compares each column with its ColumnFingerprint.
Status VerifyRows(FileFormat format, FileReader& written, const Type& schema,
                  std::span<const uint64_t> fingerprints, const TaskResources& resources);

class NewFile final : public RowSink {
 public:
  /// The leaves of `schema` have their stored forms. `like` is as for Storage::Create. Only Parquet
  /// keeps the `metadata`.
  static Result<std::unique_ptr<NewFile>> Create(const TaskResources& resources,
                                                 const std::string& path, const std::string& like,
                                                 FileFormat format, Type schema,
                                                 const Parameters& metadata = {});

  Status AddColumn(size_t index, const Column& column) override;
  Status EndBatch(size_t rows) override;
  /// Verifies the file, and makes it durable.
  Status Close() override;

  /// Without the group that is still in memory.
  [[nodiscard]] int64_t bytes() const { return counter_.bytes; }
  /// After Close.
  [[nodiscard]] const TaskResult& result() const { return result_; }

 private:
  struct Counter final : FileWriter {
    std::unique_ptr<FileWriter> out;
    int64_t bytes = 0;

    Status Append(std::string_view more) override {
      bytes += std::ssize(more);
      return out->Append(more);
    }
    Status AppendRange(FileReader& source, int64_t offset, int64_t length) override {
      bytes += length;
      return out->AppendRange(source, offset, length);
    }
    Status Flush() override { return out->Flush(); }
    Status Finish() override { return out->Finish(); }
  };

  NewFile(const TaskResources& resources, std::string path, FileFormat format, Type schema)
      : resources_(resources),
        path_(std::move(path)),
        format_(format),
        schema_(std::move(schema)),
        fingerprints_(schema_.children.size()) {}

  const TaskResources& resources_;
  std::string path_;
  FileFormat format_;
  Type schema_;
  std::vector<ColumnFingerprint> fingerprints_;
  Counter counter_;
  std::unique_ptr<RowSink> sink_;
  TaskResult result_{.kind = TaskResult::Kind::kChanged};
};

}  // namespace recolumn
