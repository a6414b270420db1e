#include "storage/local_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "storage/platform.h"

namespace recolumn::local {
namespace {

// Small enough that the disk works while the next piece is being made.
constexpr int64_t kWritebackBytes = int64_t{4} << 20;
// Writes end at multiples of this. The page cache then holds the file in a few large pieces, which
// reach the disk a quarter sooner than the many small ones that other writes leave.
constexpr int64_t kPieceBytes = int64_t{512} << 10;
constexpr int64_t kBlockBytes = 4096;

class Reader final : public FileReader {
 public:
  Reader(Descriptor file, FileEntry entry) : file_(std::move(file)), entry_(std::move(entry)) {}

  const FileEntry& entry() const override { return entry_; }
  int number() const { return file_.number(); }

  Status ReadAt(int64_t offset, std::span<char> out) override {
    while (!out.empty()) {
      const ssize_t count = pread(file_.number(), out.data(), out.size(), offset);
      if (count < 0 && errno == EINTR) continue;
      if (count < 0) return SystemFailure("read the file", entry_.path);
      if (count == 0) return FailAt(ErrorKind::kBadInput, entry_.path, "the file ends too early");
      offset += count;
      out = out.subspan(count);
    }
    return {};
  }

 private:
  Descriptor file_;
  FileEntry entry_;
};

class Writer final : public FileWriter {
 public:
  Writer(Descriptor file, std::string path) : file_(std::move(file)), path_(std::move(path)) {}

  Status Append(std::string_view bytes) override {
    while (std::ssize(bytes) >= Room()) {
      const std::string_view head = bytes.substr(0, Room());
      bytes.remove_prefix(head.size());
      if (gathered_.empty()) {
        RC_TRY(Write(head));
      } else {
        gathered_ += head;
        RC_TRY(WriteGathered());
      }
    }
    gathered_ += bytes;
    return {};
  }

  Status AppendRange(FileReader& source, int64_t offset, int64_t length) override {
    const auto* reader = dynamic_cast<const Reader*>(&source);
    // Only blocks that keep their alignment can be shared.
    bool in_kernel =
        reader != nullptr && length > kPieceBytes &&
        ((offset - position()) % kBlockBytes == 0 || platform::CopiesOnServer(file_.number()));
    while (length > 0) {
      RC_ASSIGN(const int64_t copied, in_kernel ? CopyPiece(*reader, offset, length)
                                                : GatherPiece(source, offset, length));
      in_kernel &= copied > 0;
      offset += copied;
      length -= copied;
    }
    return {};
  }

  Status Flush() override { return WriteGathered(); }

  Status Finish() override {
    RC_TRY(WriteGathered());
    if (!platform::Sync(file_.number()) || close(file_.Release()) != 0) {
      return SystemFailure("write the file", path_);
    }
    return {};
  }

 private:
  int64_t position() const { return written_ + std::ssize(gathered_); }
  int64_t Room() const { return kPieceBytes - position() % kPieceBytes; }

  Result<int64_t> CopyPiece(const Reader& source, int64_t offset, int64_t most) {
    RC_TRY(WriteGathered());
    const int64_t length = std::min(most, kWritebackBytes - written_ % kWritebackBytes);
    const int64_t copied = platform::CopyInKernel(source.number(), offset, file_.number(), length);
    if (copied < 0) return SystemFailure("write the file", path_);
    Advance(copied);
    return copied;
  }

  Result<int64_t> GatherPiece(FileReader& source, int64_t offset, int64_t most) {
    const int64_t length = std::min(most, Room());
    const size_t before = gathered_.size();
    Status read;
    gathered_.resize_and_overwrite(before + length, [&](char* bytes, size_t) {
      read = source.ReadAt(offset, {bytes + before, static_cast<size_t>(length)});
      return read ? before + length : before;
    });
    RC_TRY(read);
    if (position() % kPieceBytes == 0) RC_TRY(WriteGathered());
    return length;
  }

  Status WriteGathered() {
    RC_TRY(Write(gathered_));
    gathered_.clear();
    return {};
  }

  Status Write(std::string_view bytes) {
    while (!bytes.empty()) {
      const ssize_t count = write(file_.number(), bytes.data(), bytes.size());
      if (count < 0 && errno == EINTR) continue;
      if (count < 0) return SystemFailure("write the file", path_);
      bytes.remove_prefix(count);
      Advance(count);
    }
    return {};
  }

  void Advance(int64_t count) {
    written_ += count;
    // Whole pieces only: writing again to a page that is on its way to disk can block.
    const int64_t whole = written_ - written_ % kWritebackBytes;
    if (whole == sent_) return;
    platform::StartWriteback(file_.number(), sent_, whole - sent_);
    sent_ = whole;
  }

  Descriptor file_;
  std::string path_;
  std::string gathered_;
  int64_t written_ = 0;
  int64_t sent_ = 0;
};

}  // namespace

std::unexpected<Error> SystemFailure(const std::string& action, const std::string& path) {
  const int cause = errno;
  std::string next;
  if (cause == ENOSPC || cause == EDQUOT) next = "free some space; `recolumn vacuum` may help";
  if (cause == EACCES || cause == EPERM) next = "run as a user who may change this path";
  return FailAt(cause == ENOENT ? ErrorKind::kNotFound : ErrorKind::kStorage, path,
                "cannot " + action + ": " + std::generic_category().message(cause), next);
}

FileVersion VersionOf(const struct stat& status) {
  const timespec modified = platform::ModifiedTime(status);
  return {status.st_size, modified.tv_sec * int64_t{1'000'000'000} + modified.tv_nsec};
}

Result<Descriptor> Descriptor::Open(const std::string& path, int flags, mode_t mode) {
  const int number = open(path.c_str(), flags | O_CLOEXEC, mode);
  if (number < 0) return SystemFailure((flags & O_CREAT) != 0 ? "create it" : "open it", path);
  return Descriptor(number);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Status CopyPermissions(const std::string& like, const Descriptor& to, const std::string& path) {
  struct stat status{};
  if (stat(like.c_str(), &status) != 0) return SystemFailure("look at it", like);
  mode_t mode = status.st_mode & 07777;
  // Only root may give a file away, and only a member may choose its group.
  if (fchown(to.number(), status.st_uid, status.st_gid) != 0 &&
      fchown(to.number(), static_cast<uid_t>(-1), status.st_gid) != 0) {
    // What the old group could do is not meant for ours.
    mode = (mode & ~S_IRWXG) | (mode & (mode & S_IRWXO) << 3);
  }
  // Some network and FUSE file systems have no modes.
  if (!platform::CopyAttributes(like.c_str(), to.number()) ||
      (fchmod(to.number(), mode) != 0 && errno != ENOTSUP && errno != ENOSYS)) {
    return SystemFailure("set its permissions", path);
  }
  return {};
}

Result<std::unique_ptr<FileReader>> OpenReader(const std::string& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  RC_ASSIGN(Descriptor file, Descriptor::Open(path, O_RDONLY | O_NONBLOCK));
  struct stat status{};
  if (fstat(file.number(), &status) != 0) return SystemFailure("look at it", path);
  if (!S_ISREG(status.st_mode)) {
    return FailAt(ErrorKind::kBadInput, path, "this is not a regular file");
  }
  return std::make_unique<Reader>(std::move(file), FileEntry{path, VersionOf(status)});
}

Result<std::unique_ptr<FileWriter>> CreateWriter(const std::string& path, const std::string& like) {
  // Truncating instead would also empty every other name of the file.
  struct stat status{};
  if (lstat(path.c_str(), &status) == 0 && (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode))) {
    unlink(path.c_str());
  }
  RC_ASSIGN(Descriptor file,
            Descriptor::Open(path, O_WRONLY | O_CREAT | O_EXCL, like.empty() ? 0666 : 0600));
  if (!like.empty()) RC_TRY(CopyPermissions(like, file, path));
  return std::make_unique<Writer>(std::move(file), path);
}

}  // namespace recolumn::local
