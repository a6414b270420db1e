#include "catalog/address.h"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "base/path.h"
#include "base/text.h"
#include "catalog/glue/service.h"
#include "catalog/hive/service.h"

namespace recolumn {
namespace {

constexpr uint16_t kUsualPort = 9083;

// "host", "host:port", or either with an IPv6 address in brackets.
std::optional<hive::Server> ParseServer(std::string_view text) {
  hive::Server server{.port = kUsualPort};
  if (const size_t colon = text.rfind(':'); colon != text.npos && !text.ends_with(']')) {
    const char* const last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data() + colon + 1, last, server.port);
    if (error != std::errc() || end != last || server.port == 0) return std::nullopt;
    text = text.substr(0, colon);
  }
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  if (text.empty()) return std::nullopt;
  server.host = text;
  return server;
}

}  // namespace

bool IsMetastoreAddress(std::string_view address) {
  const std::string scheme = LowerCase(SchemeOf(address));
  return scheme == "glue" || scheme == "hive";
}

Result<MetastoreAddress> OpenMetastore(const std::string& address) {
  const std::string text = LowerCase(address);
  const bool is_glue = SchemeOf(text) == "glue";
  std::string_view rest = std::string_view(text).substr(SchemeOf(text).size() + 3);
  while (rest.ends_with('/')) rest.remove_suffix(1);
  std::vector<std::string> parts;
  for (const auto part : std::views::split(rest, '/')) parts.emplace_back(std::string_view(part));
  const size_t database = is_glue ? 0 : 1;
  const auto server = is_glue || parts.empty() ? std::nullopt : ParseServer(parts[0]);
  const bool is_malformed = parts.size() <= database || parts.size() > database + 2 ||
                            (!is_glue && !server) || std::ranges::contains(parts, "");
  // A password may hold slashes, so an "@" passes only in a table's name.
  const auto has_at = [](const std::string& part) { return part.contains('@'); };
  if (std::ranges::any_of(parts | std::views::take(is_malformed ? parts.size() : database + 1),
                          has_at)) {
    return Fail(ErrorKind::kUsage, "a catalog's address takes no user name or password");
  }
  if (is_malformed) {
    return FailAt(
        ErrorKind::kUsage, address, "this is no address of a table",
        is_glue ? "write glue://DATABASE/TABLE" : "write hive://HOST:9083/DATABASE/TABLE");
  }
  parts.resize(database + 2);
  return MetastoreAddress{
      server ? hive::OpenService(*server, parts[database]) : glue::OpenService(parts[database]),
      parts[database + 1]};
}

}  // namespace recolumn
