// A Spark session, reached through the Python side in python/recolumn/_spark, which lists the
// requests that it takes.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/progress.h"

namespace recolumn::cluster {

struct SparkOptions {
  std::string master;                 // Empty leaves it to Spark's own configuration.
  std::vector<std::string> settings;  // Each KEY=VALUE.
  std::vector<std::string> jars;
  std::string python;  // Empty to look for one.
  int socket = -1;     // If it is set, a session that runs already answers there.
};

struct Reply {
  Json head;
  std::vector<std::string> answers;  // One for each job, or each split.
};

/// Spark starts with the first request, and ends with this object. One thread at a time.
class Cluster {
 public:
  explicit Cluster(SparkOptions options) : options_(std::move(options)) {}
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster();

  /// How many tasks can run at once.
  Result<int> Slots(Progress& progress);

  /// As Spark's tasks end, `progress` advances by `amount` in all. Its cancellation ends them.
  Result<Reply> Ask(const Json& request, std::span<const std::string> jobs, Progress& progress,
                    int64_t amount = 0);

 private:
  Status Start(Progress& progress);
  Result<Reply> Exchange(const Json& request, std::span<const std::string> jobs, Progress& progress,
                         int64_t amount);

  SparkOptions options_;
  pid_t driver_ = 0;
  bool has_started_ = false;
};

}  // namespace recolumn::cluster
