// Work for `recolumn executor`, and its answers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/version.h"
#include "cluster/balance.h"
#include "cluster/cluster.h"
#include "cluster/wire.h"
#include "model/file_description.h"
#include "storage/storage.h"

namespace recolumn::cluster {

enum class JobKind { kSurvey, kEstimate, kFiles, kMerges, kLoad, kUnload };

/// On the wire, a job is the version of recolumn, this, and what its kind takes.
struct JobHead {
  JobKind kind = JobKind::kSurvey;
  int64_t memory = 0;
  std::string place;  // A path that the executor has to see, if it is local.
};

template <typename Body>
std::string JobOf(const JobHead& head, const Body& body) {
  return ToWire(Version(), head, body);
}

template <typename Answer>
Result<Answer> AnswerOf(std::string_view bytes) {
  WireReader reader(bytes);
  RC_ASSIGN(Result<Answer> answer, FromWire<Result<Answer>>(reader));
  return answer;
}

/// Many small pieces of work, for Spread.
struct Workload {
  JobHead head;
  std::vector<int64_t> weights;  // Progress advances by these.
  int64_t usual_weight = 0;      // Of one of Spark's tasks.
};

/// Runs what `make` gives for each bundle, and hands `take` the bundle and its answer.
template <typename Answer, typename Make, typename Take>
Status Spread(Cluster& cluster, Progress& progress, const Workload& work, Make make, Take take) {
  if (work.weights.empty()) return {};
  RC_ASSIGN(const int slots, cluster.Slots(progress));
  for (const Wave& wave : Balance(work.weights, slots, work.usual_weight)) {
    std::vector<std::string> jobs;
    int64_t amount = 0;
    for (const Bundle& bundle : wave) {
      jobs.push_back(JobOf(work.head, make(bundle)));
      for (const size_t item : bundle) amount += work.weights[item];
    }
    RC_ASSIGN(const Reply reply, cluster.Ask({{"do", "run"}}, jobs, progress, amount));
    for (size_t i = 0; i < wave.size(); ++i) {
      RC_ASSIGN(Answer answer, AnswerOf<Answer>(reply.answers.at(i)));
      RC_TRY(take(wave[i], std::move(answer)));
    }
  }
  return {};
}

template <typename Items>
auto Picked(const Items& items, const Bundle& bundle) {
  std::vector<std::decay_t<decltype(items[0])>> picked;
  picked.reserve(bundle.size());
  for (const size_t item : bundle) picked.push_back(items[item]);
  return picked;
}

std::unexpected<Error> UnseenByExecutors(const std::string& path);

/// For a file that an executor found gone or changed. Fails if it is neither for the driver.
Status ConfirmChanged(Storage& storage, const FileEntry& file);

/// Each attempt at a task writes under a name of its own, so that one which is retried, or runs
/// twice at once, spoils nothing. This gives the file of the attempt that answered its real name.
Result<FileVersion> Adopt(Storage& storage, const FileEntry& attempt, const std::string& path);

}  // namespace recolumn::cluster
