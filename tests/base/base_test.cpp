#include <gmock/gmock.h>

#include "assay/base/cpus.h"
#include "assay/base/files.h"
#include "assay/base/hash.h"
#include "assay/base/log.h"
#include "assay/base/progress.h"
#include "support/scratch.h"

namespace assay::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(CpuQuota, TakesTheTightestOfTheGroupsAbove) {
  const ScratchFolder root;
  root.write("proc/self/cgroup", "0::/jobs/one\n");
  root.write("sys/fs/cgroup/jobs/one/cpu.max", "max 100000\n");
  EXPECT_EQ(cgroup_cpu_quota(root.path()), std::nullopt);
  root.write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  root.write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
  EXPECT_EQ(cgroup_cpu_quota(root.path()), 2.5);
}

TEST(CpuQuota, ReadsVersionOneInAContainer) {
  const ScratchFolder root;
  root.write("proc/self/cgroup", "4:cpu,cpuacct:/docker/abc\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cgroup_cpu_quota(root.path()), 0.5);
}

TEST(AtomicFile, LeavesTheOldFileAndNothingElseWithoutACommit) {
  const ScratchFolder folder;
  const auto path = folder.write("file", "old");
  AtomicFile(path).write("new");
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  write_atomically(path, "new");
  EXPECT_EQ(MappedFile(path).bytes(), "new");
}

TEST(Files, AnErrorNamesTheFile) {
  EXPECT_THAT(error_of([] { read_file("no/such/file"); }), HasSubstr("no/such/file"));
}

TEST(Hash, GivesTheStandardDigest) {
  EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Printable, LeavesNothingThatSteersATerminal) {
  EXPECT_THAT(printable("a\x1b[2Jb"), Not(HasSubstr("\x1b")));
  EXPECT_THAT(printable("a\u009b2Jb"), Not(HasSubstr("\u009b")));
  EXPECT_EQ(printable("Zürich\n東京"), "Zürich 東京");
}

TEST(Duration, UsesTheTwoLargestUnits) {
  EXPECT_EQ(format_duration(45), "45s");
  EXPECT_EQ(format_duration(185), "3m 05s");
  EXPECT_EQ(format_duration(7830), "2h 10m");
}

}  // namespace
}  // namespace assay::test
