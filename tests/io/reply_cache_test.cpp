#include "assay/io/reply_cache.h"

#include <gtest/gtest.h>

#include "support/fixtures.h"
#include "support/scratch.h"

namespace assay::test {
namespace {

// The sample's fresh reply is dated 2200, so that it does not expire.
TEST(ReplyCache, OpensFormatOneAndForgetsOldReplies) {
  const ScratchFolder folder;
  const ScopedEnv place("ASSAY_CACHE", folder.path());
  std::filesystem::copy(source_folder / "tests/fixtures/replies-v1.sqlite", folder.path());
  ReplyCache(true).store("new", "Tea");
  ReplyCache cache(true);
  EXPECT_EQ(cache.find("fresh"), R"({"text": "Café"})");
  EXPECT_EQ(cache.find("new"), "Tea");
  EXPECT_EQ(cache.find("stale"), std::nullopt);
}

}  // namespace
}  // namespace assay::test
