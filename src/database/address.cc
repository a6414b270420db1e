#include "database/address.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <ranges>
#include <regex>
#include <vector>

#include "base/text.h"
#include "schema/partition_path.h"
#include "storage/platform.h"

namespace recolumn::database {
namespace {

constexpr const char* kStars = "***";
// std::regex takes stack for each character.
constexpr size_t kLongestText = 16 << 10;

// In each, the second group is the secret. People leave "@" and "/" unescaped in passwords.
const std::array<std::regex, 3>& SecretPatterns() {
  static const std::array<std::regex, 3> kPatterns = {
      std::regex(R"(((?:://|^(?!jdbc:|\w+: ))[^:/@\s]*:(?!//))(.+)(?=@))"),
      std::regex(R"((jdbc:oracle:\w+:[^/@]+/)(.+)(?=@))"),
      std::regex(R"(((?:password|pwd|secret|token|key)\w*\s*=\s*)('[^']*'|\{[^}]*\}|[^&;\s]+))",
                 std::regex::icase)};
  return kPatterns;
}

std::string BundledDriver(const std::string& name) {
  const std::filesystem::path beside =
      std::filesystem::path(platform::InstallFolder()) / "lib" / ("lib" + name + ".so");
  std::error_code unknown;
  return std::filesystem::exists(beside, unknown) ? beside.string() : name;
}

// Three slashes start a relative path, as in SQLAlchemy, unless only the absolute one leads
// anywhere.
std::string SqlitePath(const std::string& rest) {
  const std::filesystem::path relative = rest;
  std::error_code unknown;
  const bool is_meant_absolute = relative.has_parent_path() &&
                                 !std::filesystem::exists(relative.parent_path(), unknown) &&
                                 std::filesystem::exists("/" / relative.parent_path(), unknown);
  return is_meant_absolute ? "/" / relative : std::filesystem::absolute(relative, unknown);
}
}  // namespace

Result<Address> Address::Parse(const std::string& uri, const std::string& driver) {
  if (uri.size() > kLongestText) {
    return Fail(ErrorKind::kUsage, fmt::format("a database's URI may have at most {} characters",
                                               WithCommas(kLongestText)));
  }
  Address address{.uri = uri, .driver = driver, .shown = WithoutPasswords(uri)};
  for (const std::regex& pattern : SecretPatterns()) {
    for (std::sregex_iterator match(uri.begin(), uri.end(), pattern);
         match != std::sregex_iterator(); ++match) {
      const std::string secret = (*match)[2];
      address.secrets.insert(address.secrets.end(),
                             {secret, PartitionValueOf(secret).value_or(secret)});
      // A driver that misreads the URI takes a piece of the password for the host or the port.
      for (const auto piece : std::views::chunk_by(secret, [](char a, char b) {
             return !std::string_view("@/:?#").contains(a) &&
                    !std::string_view("@/:?#").contains(b);
           })) {
        if (piece.size() > 2) address.secrets.emplace_back(std::from_range, piece);
      }
    }
  }
  constexpr std::string_view kSqlite = "sqlite:///";
  if (uri.starts_with("postgresql://") || uri.starts_with("postgres://")) {
    address.kind = Kind::kPostgres;
    if (driver.empty()) address.driver = BundledDriver("adbc_driver_postgresql");
  } else if (uri.starts_with(kSqlite) && uri.size() > kSqlite.size()) {
    address.kind = Kind::kSqlite;
    address.uri = SqlitePath(uri.substr(kSqlite.size()));
    if (driver.empty()) address.driver = BundledDriver("adbc_driver_sqlite");
  } else if (IsJdbc(uri)) {
    address.kind = Kind::kJdbc;
  } else if (driver.empty()) {
    return FailAt(ErrorKind::kUsage, address.shown, "recolumn has no driver for this database",
                  "write postgresql://USER@HOST/DATABASE, sqlite:///FILE or a jdbc: URL, or name "
                  "an ADBC driver with --driver");
  }
  return address;
}

std::string Address::Scrubbed(std::string text) const {
  for (const std::string& secret : secrets) absl::StrReplaceAll({{secret, kStars}}, &text);
  return text;
}

std::string WithoutPasswords(const std::string& text) {
  if (text.size() > kLongestText) return "(too long to show)";
  // Every pattern sees the text as it was given: stars from one would hide a match from the next.
  std::vector<bool> is_secret(text.size());
  for (const std::regex& pattern : SecretPatterns()) {
    for (std::sregex_iterator match(text.begin(), text.end(), pattern);
         match != std::sregex_iterator(); ++match)
      std::fill_n(is_secret.begin() + match->position(2), match->length(2), true);
  }
  std::string shown;
  for (size_t i = 0; i < text.size(); ++i) {
    if (!is_secret[i]) {
      shown += text[i];
    } else if (i == 0 || !is_secret[i - 1]) {
      shown += kStars;
    }
  }
  return shown;
}

}  // namespace recolumn::database
