// libFuzzer's entry, for the target that RECOLUMN_FUZZ names.
#include <cstdint>
#include <cstdlib>

#include "targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  static const auto kTarget = recolumn::fuzz::Targets().at(std::getenv("RECOLUMN_FUZZ"));
  kTarget({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
