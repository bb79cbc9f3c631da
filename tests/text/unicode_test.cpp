#include "assay/text/unicode.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <array>
#include <string>

namespace assay {
namespace {

TEST(Utf8, AcceptsEveryLengthOfCharacter) {
  EXPECT_TRUE(is_valid_utf8(""));
  EXPECT_TRUE(is_valid_utf8("aé語😀\xf4\x8f\xbf\xbf"));
  EXPECT_EQ(count_code_points("aé語😀"), 4);
}

TEST(Utf8, StopsAtTheFirstBadSequence) {
  for (const char* bad : {"\x80", "\xc3", "\xe8\xaa", "\xc0\xaf", "\xe0\x80\xaf", "\xed\xa0\x80",
                          "\xf4\x90\x80\x80", "\xff"}) {
    EXPECT_EQ(valid_utf8_prefix(std::string("aé") + bad), 3);
    EXPECT_EQ(valid_utf8_prefix(std::string("aé") + bad + "z"), 3);
  }
}

TEST(CodePointIndex, CountsAnOffsetPastTheEndAsTheEnd) {
  EXPECT_EQ(CodePointIndex("").at(0), 0);
  EXPECT_EQ(CodePointIndex("é語").at(99), 2);
  const std::string whole_strides(1024, 'a');
  EXPECT_EQ(CodePointIndex(whole_strides).at(1024), 1024);
}

TEST(CodePointIndex, GivesThePlaceOfEveryCharacter) {
  EXPECT_TRUE(rc::check([](const std::vector<unsigned>& choices) {
    constexpr std::array characters{"a", "é", "語", "😀"};
    std::string text;
    std::vector<std::size_t> starts{0};
    for (const unsigned choice : choices) {
      for (int repeat = 0; repeat < 7; ++repeat) {
        text += characters.at(choice % characters.size());
        starts.push_back(text.size());
      }
    }
    const CodePointIndex index(text);
    for (std::size_t i = 0; i < starts.size(); ++i) RC_ASSERT(index.at(starts[i]) == i);
  }));
}

}  // namespace
}  // namespace assay
