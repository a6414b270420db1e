// Messages over a socket, between the program and its Python side. Each is its length in eight
// bytes, the least first, and then its bytes.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>

#include "base/result.h"

namespace recolumn::cluster {

/// One thread at a time. It does not own the socket.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}

  Status Send(std::string_view message) const;
  Result<std::string> Receive() const;

  /// Whether Receive has something to give, or has failed, by then.
  [[nodiscard]] bool HasNews(std::chrono::milliseconds within) const;
  /// Returns when the other side has gone. Safe from another thread.
  void AwaitEnd() const;

 private:
  Status Write(std::string_view bytes) const;
  Status Fill(std::span<char> out) const;

  int socket_;
};

}  // namespace recolumn::cluster
