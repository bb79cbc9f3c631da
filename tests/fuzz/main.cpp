// libFuzzer's entry. scripts/fuzz.sh names the target in ASSAY_FUZZ_TARGET.
#include <cstdint>

#include "assay/base/env.h"
#include "fuzz/targets.h"

// LibTorch's ZIP reader keeps its directory when it refuses a file.
// NOLINTNEXTLINE(bugprone-reserved-identifier): LeakSanitizer's name
extern "C" __attribute__((visibility("default"))) const char* __lsan_default_suppressions() {
  return "leak:mz_zip_reader\n";
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto target =
      assay::fuzz::all_targets().at(assay::env("ASSAY_FUZZ_TARGET").value_or(""));
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}
