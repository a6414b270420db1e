#include "cluster/cluster.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>
#include <utility>

#include "base/path.h"
#include "cluster/channel.h"
#include "cluster/launch.h"
#include "storage/platform.h"

namespace recolumn::cluster {
namespace {

constexpr std::chrono::milliseconds kGlance(50);

Error ErrorOf(const Json& error) {
  const std::string kind = error.at("kind");
  return {.kind = kind == "usage"       ? ErrorKind::kUsage
                  : kind == "refused"   ? ErrorKind::kRefused
                  : kind == "cancelled" ? ErrorKind::kCancelled
                                        : ErrorKind::kStorage,
          .what = error.at("message"),
          .next = error.at("next")};
}

Status SendRequest(const Channel& channel, Json request, std::span<const std::string> jobs) {
  request["jobs"] = jobs.size();
  std::string text;
  try {
    text = request.dump();
  } catch (const Json::type_error&) {
    return Fail(ErrorKind::kUsage, "Spark takes names and settings only in UTF-8");
  }
  RC_TRY(channel.Send(text));
  for (const std::string& job : jobs) RC_TRY(channel.Send(job));
  return {};
}

}  // namespace

Cluster::~Cluster() {
  if (driver_ == 0) return;
  // It stops its session when the socket closes.
  close(options_.socket);
  constexpr std::chrono::seconds kPatience(30);
  const auto deadline = std::chrono::steady_clock::now() + kPatience * (has_started_ ? 1 : 0);
  while (waitpid(driver_, nullptr, WNOHANG) == 0) {
    if (std::chrono::steady_clock::now() > deadline) kill(-driver_, SIGKILL);
    std::this_thread::sleep_for(kGlance);
  }
}

Result<int> Cluster::Slots(Progress& progress) {
  // Executors come and go.
  RC_ASSIGN(const Reply reply, Ask({{"do", "count"}}, {}, progress));
  return std::max(1, reply.head.value("slots", 1));
}

Result<Reply> Cluster::Ask(const Json& request, std::span<const std::string> jobs,
                           Progress& progress, int64_t amount) {
  RC_TRY(Start(progress));
  return Exchange(request, jobs, progress, amount);
}

Status Cluster::Start(Progress& progress) {
  if (has_started_) return {};
  if (options_.socket < 0) {
    RC_ASSIGN(const Driver driver, LaunchDriver(options_.python));
    options_.socket = driver.socket;
    driver_ = driver.process;
  }
  const Json start = {{"do", "start"},
                      {"master", options_.master},
                      {"settings", options_.settings},
                      {"jars", options_.jars},
                      {"program", JoinPath(platform::InstallFolder(), "bin/recolumn")}};
  RC_TRY(Exchange(start, {}, progress, 0));
  has_started_ = true;
  return {};
}

Result<Reply> Cluster::Exchange(const Json& request, std::span<const std::string> jobs,
                                Progress& progress, int64_t amount) {
  const Channel channel(options_.socket);
  RC_TRY(SendRequest(channel, request, jobs));
  int64_t advanced = 0;
  for (bool has_cancelled = false;;) {
    if (progress.cancelled() && !std::exchange(has_cancelled, true)) {
      // Nothing of a session that is still starting is worth waiting for.
      if (!has_started_ && driver_ != 0) RC_TRY(progress.CheckCancelled());
      RC_TRY(SendRequest(channel, {{"do", "cancel"}}, {}));
    }
    if (!channel.HasNews(kGlance)) continue;
    RC_ASSIGN(const std::string text, channel.Receive());
    Reply reply;
    RC_TRY(ReadJson(text, [&](Json& head) -> Status {
      if (head.contains("error")) return std::unexpected(ErrorOf(head["error"]));
      reply.answers.resize(head.value("answers", 0));
      reply.head = std::move(head);
      return {};
    }));
    const auto done =
        static_cast<int64_t>(reply.head.value("done", 1.0) * static_cast<double>(amount));
    progress.Advance(done - std::exchange(advanced, done));
    if (reply.head.contains("done")) continue;
    for (std::string& answer : reply.answers) {
      RC_ASSIGN(answer, channel.Receive());
    }
    return reply;
  }
}

}  // namespace recolumn::cluster
