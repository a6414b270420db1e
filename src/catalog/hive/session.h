// Calls to a metastore over a connection that is opened again when it breaks.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "catalog/hive/connection.h"

namespace recolumn::hive {

struct Method {
  std::string name;
  std::vector<thrift::Value> arguments;  // Their fields count from 1.
  // The fields of the reply that hold these exceptions, if the method declares them.
  int16_t no_such_object = -1;  // Gives kNotFound.
  int16_t already_exists = -1;  // Gives kConflict.
};

/// Safe from any thread. Calls give the method's result.
class Session {
 public:
  explicit Session(Server server);

  const Server& server() const { return server_; }
  const std::string& user() const { return user_; }

  Result<thrift::Value> Read(const Method& method);
  /// Follows the rules of metastore::Service for writes.
  Result<thrift::Value> Write(const Method& method);

  /// Switches the check of column types off for this session. False if the server keeps it on.
  Result<bool> SwitchTypeCheckOff();

 private:
  Status Connect();
  Result<thrift::Value> Send(const Method& method);

  Server server_;
  std::string user_;
  std::mutex mutex_;
  std::unique_ptr<Connection> connection_;
  std::vector<Method> settings_;  // The calls that each new connection starts with.
  bool type_check_is_off_ = false;
};

}  // namespace recolumn::hive
