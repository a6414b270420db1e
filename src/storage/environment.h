// Settings that come from the process's environment.
#pragma once

#include <mutex>
#include <string>
#include <utility>

namespace recolumn {

/// Empty if the variable is not set.
std::string EnvironmentVariable(const char* name);

/// The file of the authorities that this system trusts. Empty if none is found. The libraries'
/// own default lies in the environment that they were built in.
std::string SystemCertificates();

/// HADOOP_USER_NAME, or else the name of this process's user, as with Hadoop's own clients.
std::string HadoopUser();

/// Has credentials and settings read again at their next use, as a notebook's may change.
void ForgetSettings();
int TimesForgotten();

/// Loaded at first use, and again after ForgetSettings. Old values are never destroyed, since a
/// command on another thread may hold one.
template <typename T>
class Remembered {
 public:
  template <typename Load>
  T& Get(Load load) {
    const std::scoped_lock lock(mutex_);
    if (const int now = TimesForgotten(); std::exchange(loaded_at_, now) != now)
      value_ = new T(load());
    return *value_;
  }

 private:
  std::mutex mutex_;
  int loaded_at_ = -1;
  T* value_ = nullptr;
};

}  // namespace recolumn
