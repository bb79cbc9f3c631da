// The seeds include each input with which a fuzzer has found a fault.
#include <gtest/gtest.h>

#include "assay/base/files.h"
#include "fuzz/targets.h"

namespace assay::fuzz {
namespace {

TEST(Parsers, KeepTheirPromisesOnEverySeed) {
  for (const auto& named : all_targets()) {
    const auto seeds = content_files(ASSAY_SOURCE_DIR "/tests/fuzz/seeds/" + named.first);
    EXPECT_FALSE(seeds.empty()) << named.first;
    for (const std::filesystem::path& seed : seeds)
      EXPECT_EQ(test::error_of([&] { named.second(read_file(seed)); }), "") << seed;
  }
}

}  // namespace
}  // namespace assay::fuzz
