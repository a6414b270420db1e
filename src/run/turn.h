// One of a limited number of turns, held until it is ended or destroyed.
#pragma once

#include <semaphore>
#include <utility>

namespace recolumn {

class Turn {
 public:
  Turn(std::counting_semaphore<>& turns, bool is_needed) : held_(is_needed ? &turns : nullptr) {
    if (is_needed) turns.acquire();
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { End(); }

  void End() {
    if (held_ != nullptr) std::exchange(held_, nullptr)->release();
  }

 private:
  std::counting_semaphore<>* held_;
};

}  // namespace recolumn
