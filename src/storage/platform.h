// The calls that only Linux has. Elsewhere each falls back to what POSIX offers.
//
// Those that return bool leave the cause of a failure in errno.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <string>

namespace recolumn::platform {

/// Appends to `to` within the kernel, sharing blocks where the file system can. Returns the bytes
/// copied, which may be fewer than asked; 0 if the caller has to read and write them; -1 on
/// failure.
int64_t CopyInKernel(int from, int64_t offset, int to, int64_t length);

/// Whether the file is on a network file system, where CopyInKernel spares the network.
bool CopiesOnServer(int file);

/// Starts writing a range to disk, so that the sync at the end has little left to do.
void StartWriteback(int file, int64_t offset, int64_t length);

bool Sync(int file);

/// Fails with ENOTSUP where the system or the file system cannot do it.
bool ExchangePaths(const char* a, const char* b);

/// Makes `to` have the extended attributes of `from`, access lists included, as far as allowed.
bool CopyAttributes(const char* from, int to);

timespec ModifiedTime(const struct stat& status);

/// Keeps freed pages for the next chunk, which would otherwise fault them in again.
void KeepFreedMemory();

/// Gives those pages back to the system.
void ReturnFreedMemory();

/// The cores that this process may use.
int UsableCores();

/// The folder that holds `bin` and `lib`, with this code in one of them.
std::string InstallFolder();

/// The environment, for a new process.
char** Variables();

}  // namespace recolumn::platform
