#include "storage/environment.h"

#include <pwd.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>

namespace recolumn {
namespace {

std::atomic<int> times_forgotten = 0;

}  // namespace

std::string EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string SystemCertificates() {
  if (std::string chosen = EnvironmentVariable("SSL_CERT_FILE"); !chosen.empty()) return chosen;
  for (const char* path : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (access(path, R_OK) == 0) return path;
  }
  return "";
}

std::string HadoopUser() {
  if (std::string name = EnvironmentVariable("HADOOP_USER_NAME"); !name.empty()) return name;
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> buffer{};
  getpwuid_r(geteuid(), &entry, buffer.data(), buffer.size(), &found);
  return found != nullptr ? found->pw_name : std::to_string(geteuid());
}

void ForgetSettings() { ++times_forgotten; }

int TimesForgotten() { return times_forgotten; }

}  // namespace recolumn
