#include "catalog/hive/session.h"

#include <fmt/format.h>

#include <thread>

#include "base/text.h"
#include "catalog/hive/records.h"
#include "catalog/hive/type_check.h"
#include "storage/backoff.h"
#include "storage/environment.h"

namespace recolumn::hive {
namespace {

using thrift::Binary;
using thrift::Value;

constexpr int kMostRetries = 4;

Result<Value> ResultOf(const Method& method, Value reply) {
  if (reply.items.empty()) return Value();
  Value& first = reply.items.front();
  if (first.id == 0) return std::move(first);
  // A Java stack trace may follow the first line.
  const std::string& message = first[1].bytes;
  ErrorKind kind = ErrorKind::kStorage;
  if (first.id == method.no_such_object) kind = ErrorKind::kNotFound;
  if (first.id == method.already_exists || message.contains("The table has been modified")) {
    kind = ErrorKind::kConflict;
  }
  return Fail(kind, fmt::format("the metastore refused {}: {}", method.name,
                                Printable(message.substr(0, message.find("\n\tat ")))));
}

}  // namespace

Session::Session(Server server) : server_(std::move(server)), user_(HadoopUser()) {
  settings_.push_back({"set_ugi", {Binary(user_), StringList({})}});
}

Status Session::Connect() {
  if (connection_) return {};
  RC_ASSIGN(auto connection, Connection::Open(server_));
  for (const Method& setting : settings_) {
    // A server may do without these, and then says what it lacks in a later call.
    const auto reply = connection->Call(setting.name, StructOf(setting.arguments));
    if (!reply && reply.error().kind != ErrorKind::kNotFound) return std::unexpected(reply.error());
  }
  connection_ = std::move(connection);
  return {};
}

Result<Value> Session::Send(const Method& method) {
  const std::scoped_lock lock(mutex_);
  RC_TRY(Connect());
  auto reply = connection_->Call(method.name, StructOf(method.arguments));
  if (reply) return reply;
  connection_.reset();
  if (reply.error().kind != ErrorKind::kNotFound) return reply;
  return Fail(ErrorKind::kStorage, fmt::format("this server has no call {}", method.name),
              "recolumn works with the metastores of Hive 2.3, 3.1 and 4; check the port");
}

Result<Value> Session::Read(const Method& method) {
  for (int retries = 0;; ++retries) {
    auto reply = Send(method);
    if (reply) return ResultOf(method, *std::move(reply));
    if (reply.error().kind != ErrorKind::kConflict || retries == kMostRetries) {
      reply.error().kind = ErrorKind::kStorage;
      return reply;
    }
    std::this_thread::sleep_for(BackoffAfter(retries, false));
  }
}

Result<Value> Session::Write(const Method& method) {
  RC_ASSIGN(Value reply, Send(method));
  return ResultOf(method, std::move(reply));
}

Result<bool> Session::SwitchTypeCheckOff() {
  if (type_check_is_off_) return true;
  const Method switch_off{"setMetaConf", {Binary(kTypeCheckSetting), Binary("false")}};
  const auto switched = Read(switch_off);
  if (switched) {
    const std::scoped_lock lock(mutex_);
    settings_.push_back(switch_off);
    return type_check_is_off_ = true;
  }
  // That is how a server says that clients may not set it. Any other failure is just a failure.
  if (!switched.error().what.contains("Invalid configuration key"))
    return std::unexpected(switched.error());
  RC_ASSIGN(const Value value,
            Read({"get_config_value", {Binary(kTypeCheckSetting), Binary("true")}}));
  return type_check_is_off_ = EqualsIgnoringCase(Trim(value.bytes), "false");
}

}  // namespace recolumn::hive
