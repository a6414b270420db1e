// Plain data as bytes, for another process of the same version. Structs go member by member, so
// a new member needs no line here.
#pragma once

#include <any>
#include <boost/pfr/core.hpp>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/result.h"

namespace recolumn::cluster {

template <typename T, template <typename...> typename Template>
inline constexpr bool kIs = false;
template <template <typename...> typename Template, typename... Arguments>
inline constexpr bool kIs<Template<Arguments...>, Template> = true;

class WireWriter {
 public:
  template <typename T>
  void Put(const T& value) {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
      Put(value.size());
      bytes_ += value;
    } else if constexpr (kIs<T, std::shared_ptr>) {
      // What many share is sent once, and is shared again on arrival.
      const auto [known, is_new] = shared_.try_emplace(value.get(), shared_.size());
      Put(known->second);
      if (is_new) Put(*value);
    } else if constexpr (kIs<T, std::optional> || kIs<T, std::expected>) {
      Put(value.has_value());
      if (value) Put(*value);
      if constexpr (kIs<T, std::expected>) {
        if (!value) Put(value.error());
      }
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
      std::apply([&](const auto&... parts) { (Put(parts), ...); }, value);
    } else if constexpr (requires { value.begin(); }) {
      Put(value.size());
      for (const auto& item : value) Put(item);
    } else {
      boost::pfr::for_each_field(value, [&](const auto& member) { Put(member); });
    }
  }

  std::string Take() { return std::move(bytes_); }

 private:
  std::string bytes_;
  std::map<const void*, size_t> shared_ = {{nullptr, 0}};
};

/// After bytes that end too early, it gives empty values and is not `whole`.
class WireReader {
 public:
  explicit WireReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool whole() const { return whole_; }

  template <typename T>
  T Next() {
    T value{};
    Get(value);
    return value;
  }

 private:
  template <typename T>
  void Get(T& value) {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      Bytes(sizeof(value)).copy(reinterpret_cast<char*>(&value), sizeof(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = Bytes(Next<size_t>());
    } else if constexpr (kIs<T, std::shared_ptr>) {
      GetShared(value);
    } else if constexpr (kIs<T, std::optional>) {
      value = Next<bool>() ? T(Next<typename T::value_type>()) : std::nullopt;
    } else if constexpr (kIs<T, std::expected>) {
      value = Next<bool>() ? T(Next<typename T::value_type>()) : std::unexpected(Next<Error>());
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
      std::apply([&](auto&... parts) { (Get(parts), ...); }, value);
    } else if constexpr (requires { value.begin(); }) {
      GetItems(value);
    } else {
      boost::pfr::for_each_field(value, [&](auto& member) { Get(member); });
    }
  }

  template <typename T>
  void GetItems(T& items) {
    items.clear();
    for (auto left = Next<size_t>(); left > 0 && whole_; --left) {
      if constexpr (kIs<T, std::map>) {
        items.insert(Next<std::pair<typename T::key_type, typename T::mapped_type>>());
      } else {
        items.insert(items.end(), Next<typename T::value_type>());
      }
    }
  }

  template <typename T>
  void GetShared(std::shared_ptr<const T>& value) {
    const auto number = Next<size_t>();
    if (number == shared_.size()) {
      shared_.emplace_back();
      const std::shared_ptr<const T> made = std::make_shared<T>(Next<T>());
      shared_[number] = made;
    }
    const auto* known = number < shared_.size()
                            ? std::any_cast<std::shared_ptr<const T>>(&shared_[number])
                            : nullptr;
    value = known != nullptr ? *known : nullptr;
    whole_ &= known != nullptr || number == 0;
  }

  std::string_view Bytes(size_t count) {
    whole_ &= count <= rest_.size();
    return whole_ ? std::exchange(rest_, rest_.substr(count)).substr(0, count) : std::string_view();
  }

  std::string_view rest_;
  bool whole_ = true;
  std::vector<std::any> shared_ = std::vector<std::any>(1);
};

template <typename... Parts>
std::string ToWire(const Parts&... parts) {
  WireWriter writer;
  (writer.Put(parts), ...);
  return writer.Take();
}

template <typename T>
Result<T> FromWire(WireReader& reader) {
  T value = reader.Next<T>();
  if (reader.whole()) return value;
  return Fail(ErrorKind::kInternal, "a message between the driver and an executor is damaged",
              "install the same build of recolumn on all of them");
}

}  // namespace recolumn::cluster
