#include "assay/io/input/documents.h"

#include <gmock/gmock.h>

#include "support/scratch.h"

namespace assay::test {
namespace {

using testing::HasSubstr;

TEST(Documents, AFolderGivesEachTextFileOnceAndNamesTheRest) {
  const ScratchFolder folder;
  const std::vector<std::string> paths = {folder.path(), folder.write("b.MD", "B")};
  const std::vector<std::string> left_out = {folder.write("answer.md", "itself")};
  folder.write("a/deep.txt", "A");
  folder.write(".git/notes.txt", "hidden");
  folder.write("scan.pdf", "%PDF-1.7");
  folder.write("renamed.txt", "%PDF-1.7");
  std::filesystem::create_directory_symlink(folder.path(), folder.path() / "a/loop");

  testing::internal::CaptureStderr();
  const Documents documents = read_documents(paths, left_out);
  const std::string warnings = testing::internal::GetCapturedStderr();
  ASSERT_EQ(documents.read.size(), 2);
  EXPECT_EQ(documents.read[0].text + documents.read[1].text, "AB");
  EXPECT_EQ(documents.failed, 1);
  for (const char* name : {"scan.pdf", "renamed.txt", "answer.md"})
    EXPECT_THAT(warnings, HasSubstr(name));
}

TEST(Documents, APathWithoutTextIsAnError) {
  const ScratchFolder folder;
  const auto error_for = [](const std::string& path) {
    return error_of([&] { read_documents({&path, 1}, {}); });
  };
  EXPECT_THAT(error_for(folder.path()), HasSubstr("holds no evidence"));
  EXPECT_THAT(error_for(folder.path() / "gone.md"), HasSubstr("gone.md"));
}

}  // namespace
}  // namespace assay::test
