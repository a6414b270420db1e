// How far a command has come, and whether it should stop.
#pragma once

#include <atomic>
#include <cstdint>

#include "base/result.h"

namespace recolumn {

/// Workers count; a display on another thread reads. Every call is safe from any thread, and
/// Cancel from a signal handler too.
class Progress {
 public:
  enum class Unit { kFiles, kBytes, kRows };

  struct Snapshot {
    const char* phase;  // Null between phases.
    Unit unit;
    int64_t done;
    int64_t total;
  };

  /// `phase` must be a string literal.
  void Begin(const char* phase, Unit unit, int64_t total) {
    done_ = 0;
    total_ = total;
    unit_ = unit;
    phase_ = phase;
  }
  void Advance(int64_t amount) { done_.fetch_add(amount, std::memory_order_relaxed); }
  void End() { phase_ = nullptr; }
  Snapshot Now() const { return {phase_, unit_, done_, total_}; }

  void Cancel() { cancelled_ = true; }
  bool cancelled() const { return cancelled_; }
  Status CheckCancelled() const {
    if (cancelled_) return Fail(ErrorKind::kCancelled, "stopped on request");
    return {};
  }

 private:
  std::atomic<const char*> phase_ = nullptr;
  std::atomic<Unit> unit_ = Unit::kFiles;
  std::atomic<int64_t> done_ = 0;
  std::atomic<int64_t> total_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace recolumn
