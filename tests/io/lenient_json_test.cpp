#include "assay/io/lenient_json.h"

#include <gtest/gtest.h>

namespace assay::test {
namespace {

TEST(LenientJson, BuildsWhatTheLibraryDoes) {
  for (const char* text :
       {"7", R"("a")", "[]", "{}", R"([[1, -2, 2.5], {"a": [null, true, {}]}, "b"])",
        R"({"z": {"z": 1, "y": [2]}, "a": 3, "z": [4], "": {"a": {"a": 5}, "b": 6}})"})
    EXPECT_EQ(parse_json(text, 1).dump(), Json::parse(text).dump());
}

}  // namespace
}  // namespace assay::test
