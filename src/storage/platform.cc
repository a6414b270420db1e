#include "storage/platform.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <string>
#include <thread>

#ifdef __linux__
#include <linux/magic.h>
#include <malloc.h>
#include <sched.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#elifdef __APPLE__
#include <crt_externs.h>
#endif

namespace recolumn::platform {

#ifdef __linux__

namespace {

bool IsUnsupported(int error) {
  return error == EINVAL || error == ENOSYS || error == ENOTSUP || error == EXDEV;
}

}  // namespace

int64_t CopyInKernel(int from, int64_t offset, int to, int64_t length) {
  off_t position = offset;
  const ssize_t copied = copy_file_range(from, &position, to, nullptr, length, 0);
  // Sandboxes that filter the call answer EPERM.
  return copied < 0 && (IsUnsupported(errno) || errno == EPERM || errno == EINTR) ? 0 : copied;
}

bool CopiesOnServer(int file) {
  constexpr std::array<uint32_t, 4> kKinds = {NFS_SUPER_MAGIC, 0xFE534D42 /* SMB */,
                                              0xFF534D42 /* CIFS */, 0x00C36400 /* Ceph */};
  struct statfs system{};
  return fstatfs(file, &system) == 0 &&
         std::ranges::contains(kKinds, static_cast<uint32_t>(system.f_type));
}

void StartWriteback(int file, int64_t offset, int64_t length) {
  sync_file_range(file, offset, length, SYNC_FILE_RANGE_WRITE);
}

bool Sync(int file) { return fsync(file) == 0; }

bool ExchangePaths(const char* a, const char* b) {
  if (renameat2(AT_FDCWD, a, AT_FDCWD, b, RENAME_EXCHANGE) == 0) return true;
  // EBUSY is a mount point.
  if (IsUnsupported(errno) || errno == EBUSY) errno = ENOTSUP;
  return false;
}

bool CopyAttributes(const char* from, int to) {
  // An access list inherited from the work folder would let more people in than `from` does.
  fremovexattr(to, "system.posix_acl_access");
  fremovexattr(to, "system.posix_acl_default");
  const ssize_t size = listxattr(from, nullptr, 0);
  if (size <= 0) return size == 0 || errno == ENOTSUP;
  std::string names(size, '\0');
  names.resize(std::max<ssize_t>(0, listxattr(from, names.data(), names.size())));
  constexpr size_t kLargestValue = 65536;
  std::string value(kLargestValue, '\0');
  for (size_t at = 0; at < names.size(); at += std::strlen(&names[at]) + 1) {
    const ssize_t length = getxattr(from, &names[at], value.data(), value.size());
    if (length >= 0 && fsetxattr(to, &names[at], value.data(), length, 0) == 0) continue;
    if (errno != EPERM && errno != EACCES && errno != ENOTSUP && errno != ENODATA) return false;
  }
  return true;
}

timespec ModifiedTime(const struct stat& status) { return status.st_mtim; }

int UsableCores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof(cores), &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1U, std::thread::hardware_concurrency());
}

#else

int64_t CopyInKernel(int, int64_t, int, int64_t) { return 0; }

bool CopiesOnServer(int) { return false; }

void StartWriteback(int, int64_t, int64_t) {}

bool Sync(int file) {
#ifdef F_FULLFSYNC
  // macOS's fsync leaves the data in the drive's cache.
  if (fcntl(file, F_FULLFSYNC) == 0) return true;
#endif
  return fsync(file) == 0;
}

bool ExchangePaths([[maybe_unused]] const char* a, [[maybe_unused]] const char* b) {
#ifdef RENAME_SWAP
  if (renamex_np(a, b, RENAME_SWAP) == 0) return true;
  if (errno != EINVAL && errno != EXDEV) return false;
#endif
  errno = ENOTSUP;
  return false;
}

bool CopyAttributes(const char*, int) { return true; }

timespec ModifiedTime(const struct stat& status) {
#ifdef __APPLE__
  return status.st_mtimespec;
#else
  return status.st_mtim;
#endif
}

int UsableCores() { return std::max(1U, std::thread::hardware_concurrency()); }

#endif

void KeepFreedMemory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
}

void ReturnFreedMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

std::string InstallFolder() {
  // A relative path would mean something else after a change of folder.
  static const std::string kFolder = [] {
    Dl_info own{};
    dladdr(reinterpret_cast<void*>(&InstallFolder), &own);
    std::error_code unknown;
    return std::filesystem::canonical(own.dli_fname, unknown).parent_path().parent_path();
  }();
  return kFolder;
}

char** Variables() {
#ifdef __APPLE__
  return *_NSGetEnviron();
#else
  return environ;
#endif
}

}  // namespace recolumn::platform
