#include "cluster/launch.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "base/path.h"
#include "storage/environment.h"
#include "storage/platform.h"

namespace recolumn::cluster {
namespace {

// The package's own folder takes the place of the current one, from which nothing may be imported.
constexpr const char* kScript =
    "import sys; sys.path[:] = [sys.argv[1], *filter(None, sys.path)]; import _spark; "
    "_spark.main()";

std::string FindPython() {
  if (std::string chosen = EnvironmentVariable("RECOLUMN_PYTHON"); !chosen.empty()) return chosen;
  for (const char* variable : {"PYSPARK_DRIVER_PYTHON", "PYSPARK_PYTHON"}) {
    // These may also name Jupyter, or a path that only executors have.
    const std::string path = EnvironmentVariable(variable);
    if (NameOf(path).starts_with("python") && access(path.c_str(), X_OK) == 0) return path;
  }
  return "python3";
}

// A wheel has the program inside the package, and a build has the package beside the program.
std::string PackageFolder() {
  const std::string top = platform::InstallFolder();
  return access(JoinPath(top, "_spark").c_str(), F_OK) == 0 ? top
                                                            : JoinPath(top, "python/recolumn");
}

}  // namespace

Result<Driver> LaunchDriver(std::string python) {
  if (python.empty()) python = FindPython();
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
    return Fail(ErrorKind::kStorage,
                "cannot open a socket to Spark: " + std::generic_category().message(errno));
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::array<std::string, 4> words = {python, "-c", kScript, PackageFolder()};
  const std::array<char*, 5> pointers = {words[0].data(), words[1].data(), words[2].data(),
                                         words[3].data()};
  Driver driver{.socket = ends[0]};
  const int cause = posix_spawnp(&driver.process, python.c_str(), &actions, &attributes,
                                 pointers.data(), platform::Variables());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (cause == 0) return driver;
  close(ends[0]);
  return FailAt(ErrorKind::kUsage, python,
                "cannot start Python, which Spark needs: " + std::generic_category().message(cause),
                "set RECOLUMN_PYTHON to a Python that has pyspark");
}

}  // namespace recolumn::cluster
