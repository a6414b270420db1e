#include "cluster/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <bit>
#include <cerrno>

namespace recolumn::cluster {
namespace {

static_assert(std::endian::native == std::endian::little, "std::bit_cast is for lengths");

using Length = std::array<char, sizeof(uint64_t)>;

std::unexpected<Error> Lost() {
  return Fail(ErrorKind::kStorage, "the connection to Spark was lost",
              "see Spark's own logs for why its driver ended");
}

}  // namespace

Status Channel::Send(std::string_view message) const {
  const auto length = std::bit_cast<Length>(uint64_t{message.size()});
  RC_TRY(Write({length.data(), length.size()}));
  return Write(message);
}

Result<std::string> Channel::Receive() const {
  constexpr uint64_t kLongest = uint64_t{1} << 31;
  Length length{};
  RC_TRY(Fill(length));
  if (std::bit_cast<uint64_t>(length) > kLongest) return Lost();
  std::string message(std::bit_cast<uint64_t>(length), '\0');
  RC_TRY(Fill(message));
  return message;
}

bool Channel::HasNews(std::chrono::milliseconds within) const {
  pollfd watched{socket_, POLLIN};
  return poll(&watched, 1, static_cast<int>(within.count())) > 0;
}

void Channel::AwaitEnd() const {
  pollfd watched{socket_, POLLHUP};
  while (poll(&watched, 1, -1) <= 0) {
  }
}

Status Channel::Write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return Lost();
    bytes.remove_prefix(count);
  }
  return {};
}

Status Channel::Fill(std::span<char> out) const {
  while (!out.empty()) {
    const ssize_t count = recv(socket_, out.data(), out.size(), 0);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return Lost();
    out = out.subspan(count);
  }
  return {};
}

}  // namespace recolumn::cluster
