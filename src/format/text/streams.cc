#include "format/text/streams.h"

#include <arrow/buffer.h>
#include <arrow/io/compressed.h>
#include <arrow/util/compression.h>

#include <algorithm>
#include <array>

#include "format/arrow_streams.h"
#include "storage/read_ahead.h"

namespace recolumn::text_format {
namespace {

using arrow::util::Codec;

constexpr std::array<std::pair<std::string_view, arrow::Compression::type>, 4> kCodecs = {
    {{".gz", arrow::Compression::GZIP},
     {".deflate", arrow::Compression::GZIP},
     {".bz2", arrow::Compression::BZ2},
     {".zst", arrow::Compression::ZSTD}}};

// Null for plain text.
arrow::Result<std::unique_ptr<Codec>> CodecFor(std::string_view name) {
  arrow::util::GZipCodecOptions options;
  // gzip's own default. Arrow's is three times as slow.
  options.compression_level = 6;
  if (name.ends_with(".deflate")) options.gzip_format = arrow::util::GZipFormat::ZLIB;
  for (const auto& [extension, type] : kCodecs) {
    if (name.ends_with(extension))
      return type == arrow::Compression::GZIP ? Codec::Create(type, options) : Codec::Create(type);
  }
  return nullptr;
}

class StoredBytes final : public arrow::io::InputStream {
 public:
  explicit StoredBytes(FileReader& file)
      : size_(file.entry().version.size), file_(file, 0, size_) {}

  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Result<int64_t> Read(int64_t count, void* out) override {
    count = std::min(count, size_ - position_);
    if (count > 0)
      outcome_ = file_.ReadAt(position_, {static_cast<char*>(out), static_cast<size_t>(count)});
    if (!outcome_) return arrow::Status::IOError();
    position_ += count;
    return count;
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t count) override {
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer,
                          arrow::AllocateBuffer(std::min(count, size_ - position_)));
    ARROW_RETURN_NOT_OK(Read(buffer->size(), buffer->mutable_data()));
    return buffer;
  }

  const Status& outcome() const { return outcome_; }

 private:
  int64_t size_;
  ReadAhead file_;
  int64_t position_ = 0;
  Status outcome_;
};

class Input final : public TextInput {
 public:
  explicit Input(FileReader& file) : stored_(std::make_shared<StoredBytes>(file)), text_(stored_) {}

  arrow::Status Decompress(std::string_view name) {
    ARROW_ASSIGN_OR_RAISE(codec_, CodecFor(name));
    if (!codec_) return {};
    return arrow::io::CompressedInputStream::Make(codec_.get(), stored_).Value(&text_);
  }

  Result<size_t> Read(std::span<char> out) override {
    const auto count = text_->Read(out.size(), out.data());
    RC_TRY(stored_->outcome());
    if (count.ok()) return *count;
    return Fail(ErrorKind::kBadInput,
                "the file is cut, or not compressed as its name says: " + count.status().message(),
                "restore it, or give it the extension of its codec");
  }
  int64_t position() const override { return *stored_->Tell(); }

 private:
  std::unique_ptr<Codec> codec_;
  std::shared_ptr<StoredBytes> stored_;
  std::shared_ptr<arrow::io::InputStream> text_;
};

Status Compressed(const arrow::Status& status) {
  return status.ok() ? Status()
                     : Fail(ErrorKind::kInternal, "the codec failed: " + status.message());
}

class Output final : public TextOutput {
 public:
  explicit Output(FileWriter& file)
      : stored_(std::make_shared<WriterStream>(file)), text_(stored_) {}
  ~Output() override { stored_->Abandon(); }

  arrow::Status Compress(std::string_view name) {
    ARROW_ASSIGN_OR_RAISE(codec_, CodecFor(name));
    if (!codec_) return {};
    return arrow::io::CompressedOutputStream::Make(codec_.get(), stored_).Value(&text_);
  }

  Status Append(std::string_view text) override {
    RC_TRY(Compressed(text_->Write(text)));
    return stored_->outcome();
  }
  Status End() override {
    RC_TRY(Compressed(text_->Close()));
    return stored_->outcome();
  }

 private:
  std::unique_ptr<Codec> codec_;
  std::shared_ptr<WriterStream> stored_;
  std::shared_ptr<arrow::io::OutputStream> text_;
};

}  // namespace

Result<std::unique_ptr<TextInput>> TextInput::Open(FileReader& file, std::string_view name) {
  auto input = std::make_unique<Input>(file);
  if (file.entry().version.size > 0) RC_TRY(Compressed(input->Decompress(name)));
  return input;
}

Result<std::unique_ptr<TextOutput>> TextOutput::Open(FileWriter& file, std::string_view name) {
  auto output = std::make_unique<Output>(file);
  RC_TRY(Compressed(output->Compress(name)));
  return output;
}

std::string_view WithoutCodec(std::string_view name) {
  for (const auto& [extension, type] : kCodecs) {
    if (name.ends_with(extension)) return name.substr(0, name.size() - extension.size());
  }
  return name;
}

}  // namespace recolumn::text_format
