// libFuzzer's entry. scripts/fuzz.sh names the target in ASSAY_FUZZ_TARGET.
#include <cstdint>

#include "assay/base/env.h"
#include "fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto target =
      assay::fuzz::all_targets().at(assay::env("ASSAY_FUZZ_TARGET").value_or(""));
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}
