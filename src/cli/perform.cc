#include "cli/perform.h"

#include <algorithm>
#include <memory>
#include <optional>

#include "cli/arguments.h"
#include "cli/database_options.h"
#include "cli/errors.h"
#include "cluster/cluster.h"
#include "database/address.h"
#include "storage/all_storage.h"
#include "storage/platform.h"

namespace recolumn::cli {
namespace {

using enum Option::Kind;

Result<int64_t> ParseMemory(const Arguments& arguments) {
  constexpr int64_t kLeast = int64_t{64} << 20;
  if (!arguments.Has("--memory")) return kDefaultMemory;
  const std::optional<int64_t> memory = ParseSize(arguments.One("--memory"));
  if (memory >= kLeast) return *memory;
  return Fail(ErrorKind::kUsage, "--memory must be at least 64MiB",
              "give a size with its unit, such as 2GB");
}

Result<std::unique_ptr<cluster::Cluster>> ClusterFor(const Command& command,
                                                     const Arguments& arguments, const Host& host) {
  const bool is_configured = arguments.Has("--spark-conf") || arguments.Has("--jars");
  const bool has_session = host.spark_socket >= 0;
  const std::string database = arguments.One(command.database_option);
  if (!arguments.Has("--spark") && !has_session && !database::IsJdbc(database)) {
    if (!is_configured) return nullptr;
    return Fail(ErrorKind::kUsage, "--spark-conf and --jars need --spark",
                "name a master, such as yarn or local[*]");
  }
  if (!database.empty() && !database::IsJdbc(database))
    return Fail(ErrorKind::kUsage, "Spark reaches a database only through JDBC",
                "give a jdbc: URL, or leave out --spark");
  if (has_session && is_configured)
    return Fail(ErrorKind::kUsage, "a session that is running takes no more settings or jars",
                "give them to the session when it starts");
  if (arguments.Has("--spark") && arguments.One("--spark").empty())
    return Fail(ErrorKind::kUsage, "--spark is empty");
  cluster::SparkOptions options{arguments.One("--spark"), arguments.Many("--spark-conf"),
                                arguments.Many("--jars"), host.python, host.spark_socket};
  if (!std::ranges::all_of(options.settings,
                           [](const std::string& setting) { return setting.contains('='); }))
    return Fail(ErrorKind::kUsage, "--spark-conf takes KEY=VALUE",
                "give one such as spark.executor.memory=4g");
  return std::make_unique<cluster::Cluster>(std::move(options));
}

Result<ExitStatus> Run(const Command& command, const Arguments& arguments, Progress& progress,
                       Console& console, const Host& host) {
  constexpr int64_t kMostThreads = 1024;
  RC_ASSIGN(const int64_t memory, ParseMemory(arguments));
  RC_ASSIGN(const int threads, ParseCount(arguments, "--threads", kMostThreads));
  RC_ASSIGN(const auto cluster, ClusterFor(command, arguments, host));
  WorkerPool pool(threads > 0 ? threads : ThreadsFor(platform::UsableCores(), memory));
  const auto storage = MakeAllStorage();
  return command.run(arguments, {*storage, pool, progress, memory, cluster.get()}, console);
}

}  // namespace

std::vector<Option> ResourceOptions() {
  return {{"--threads", kOne, "N", "Threads to use; by default two for each core"},
          {"--memory", kOne, "SIZE", "Memory to stay within; by default 512MiB"}};
}

std::vector<Option> SparkOptions() {
  return {{"--spark", kOne, "MASTER",
           "Work on the files with Spark's executors: yarn, spark://HOST:PORT or local[*]"},
          {"--spark-conf", kMany, "KEY=VALUE",
           "A setting of that Spark session, such as spark.yarn.queue=etl"},
          {"--jars", kMany, "JAR", "Jars for that session, such as a JDBC driver"}};
}

ExitStatus Perform(const Command& command, const Arguments& arguments, Progress& progress,
                   Console& console, const Host& host) {
  const auto status = Run(command, arguments, progress, console, host);
  return status ? *status : Report(status.error(), console);
}

ExitStatus Report(const Error& error, Console& console) {
  PrintError(error, console);
  if (console.json()) console.Json({{"error", ErrorJson(error)}});
  return StatusOf(error);
}

}  // namespace recolumn::cli
