#include "storage/hdfs/webhdfs.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

#include "base/json.h"
#include "base/text.h"
#include "storage/backoff.h"
#include "storage/environment.h"
#include "storage/hdfs/configuration.h"
#include "storage/uri.h"

namespace recolumn::hdfs {
namespace {

constexpr int kMostRounds = 8;

const Result<Configuration>& LoadedConfiguration() {
  static Remembered<Result<Configuration>> configuration;
  return configuration.Get(Configuration::Load);
}

const std::string& User() {
  static Remembered<std::string> user;
  return user.Get(HadoopUser);
}

// Each cluster's addresses, with the one that last answered in front.
class NameNodes {
 public:
  Result<std::vector<std::string>> Of(const std::string& authority) {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string>& addresses = addresses_[authority];
    if (addresses.empty()) {
      const auto& configuration = LoadedConfiguration();
      if (!configuration) return std::unexpected(configuration.error());
      addresses = configuration->AddressesOf(authority, EnvironmentVariable(kAddressVariable));
    }
    return addresses;
  }

  void Prefer(const std::string& authority, const std::string& address) {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string>& addresses = addresses_[authority];
    std::ranges::rotate(addresses, std::ranges::find(addresses, address));
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::vector<std::string>> addresses_;
};

bool IsPassing(const Answer& answer) {
  return answer.reply.status >= 500 || answer.exception == "StandbyException" ||
         answer.exception == "RetriableException" ||
         answer.exception == "ObserverRetryOnActiveException";
}

Result<Answer> Exchange(const Operation& operation, const std::string& url, const char* server) {
  auto reply = http::Send(operation.method, url);
  if (reply) return AnswerOf(*std::move(reply));
  std::string address = Printable(url.substr(0, url.find("/webhdfs/")));
  // A gateway's address may hold a password.
  if (const size_t at = address.rfind('@'); at != std::string::npos) address.erase(0, at + 1);
  return FailAt(ErrorKind::kStorage, operation.path,
                fmt::format("cannot reach the {} at {}: {}", server, address, reply.error().what));
}

Result<Answer> AskAt(const std::string& address, const Operation& operation) {
  const std::string url = fmt::format("{}/webhdfs/v1/{}?op={}&user.name={}{}", address,
                                      http::Escaped(SplitUri(operation.path).path), operation.name,
                                      http::Escaped(User()), operation.parameters);
  auto answer = Exchange(operation, url, "name node");
  if (!answer) {
    answer.error().next = fmt::format(
        "set HADOOP_CONF_DIR, or give its HTTP address in {}=http://host:9870", kAddressVariable);
    return answer;
  }
  if (answer->reply.location.empty() || std::string_view(operation.method) != "GET") return answer;
  return Exchange(operation, answer->reply.location, "data node");
}

}  // namespace

Answer AnswerOf(http::Reply reply) {
  Answer answer{.reply = std::move(reply)};
  if (!answer.failed()) return answer;
  const Status parsed = ReadJson(answer.reply.body, [&](Json& json) {
    answer.exception = json.at("RemoteException").at("exception");
    const std::string message = json["RemoteException"].value("message", "");
    answer.message = message.substr(0, message.find('\n'));  // A stack trace follows.
    return Status();
  });
  if (!parsed || answer.message.empty()) {
    answer.message = fmt::format("HTTP status {} {}", answer.reply.status, answer.exception);
  }
  return answer;
}

std::unexpected<Error> Failure(const Operation& operation, const Answer& answer) {
  if (answer.reply.status == 401 && answer.exception.empty()) {
    return FailAt(ErrorKind::kStorage, operation.path,
                  "this cluster asks for Kerberos, which recolumn does not speak",
                  "work on a local copy from `hdfs dfs -get`, or on a mount of the cluster");
  }
  std::string next;
  if (answer.exception == "AccessControlException") {
    next = "set HADOOP_USER_NAME to a user who may do this";
  } else if (answer.exception.ends_with("QuotaExceededException")) {
    next = "raise the quota, or free some space; `recolumn vacuum` may help";
  } else if (answer.exception.empty() && answer.reply.status < 500) {
    next = fmt::format("check that WebHDFS is on, or give its address in {}", kAddressVariable);
  }
  const bool missing = answer.exception == "FileNotFoundException";
  return FailAt(missing ? ErrorKind::kNotFound : ErrorKind::kStorage, operation.path,
                fmt::format("cannot {}: {}", operation.action, Printable(Trim(answer.message))),
                next);
}

Result<Answer> Ask(const Operation& operation) {
  static Remembered<NameNodes> known;
  NameNodes& name_nodes = known.Get([] { return NameNodes(); });
  const std::string authority = SplitUri(operation.path).authority;
  RC_ASSIGN(const std::vector<std::string> addresses, name_nodes.Of(authority));
  Result<Answer> answer;
  for (int round = 0; round < kMostRounds; ++round) {
    if (round > 0) std::this_thread::sleep_for(BackoffAfter(round - 1));
    for (const std::string& address : addresses) {
      answer = AskAt(address, operation);
      if (!answer || IsPassing(*answer)) continue;
      name_nodes.Prefer(authority, address);
      return answer;
    }
  }
  return answer;
}

Result<http::Reply> Run(const Operation& operation) {
  RC_ASSIGN(Answer answer, Ask(operation));
  if (answer.failed()) return Failure(operation, answer);
  return std::move(answer.reply);
}

Result<std::string> DefaultAuthority() {
  const auto& configuration = LoadedConfiguration();
  if (!configuration) return std::unexpected(configuration.error());
  std::string authority = configuration->DefaultAuthority();
  if (!authority.empty()) return authority;
  return Fail(ErrorKind::kUsage, "the location names no cluster, and fs.defaultFS is not HDFS",
              "write hdfs://namenode:8020/path, or set HADOOP_CONF_DIR");
}

}  // namespace recolumn::hdfs
