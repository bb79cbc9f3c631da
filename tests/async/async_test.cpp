#include <gmock/gmock.h>

#include <latch>

#include "assay/async/batcher.h"
#include "assay/async/together.h"
#include "assay/async/workers.h"
#include "assay/base/error.h"

namespace assay::test {
namespace {

using testing::ElementsAre;

Task<int> doubled_twice(Batcher<int, int>& batcher, int value) {
  try {
    for (int round = 0; round < 2; ++round)
      value = (co_await batcher.submit(std::vector(1, value))).at(0);
  } catch (const Error&) {
    value = -1;
  }
  co_return value;
}

TEST(Batcher, GathersAllWhoWaitAndFailsOnlyTheOneAtFault) {
  std::vector<std::size_t> sizes;
  Batcher<int, int> batcher([&](std::span<const int> items) {
    sizes.push_back(items.size());
    if (std::ranges::count(items, 6) > 0) throw Error("six");
    std::vector<int> outputs(items.begin(), items.end());
    for (int& output : outputs) output *= 2;
    return outputs;
  });
  std::vector<Task<int>> tasks;
  for (const int value : {1, 3, 5}) tasks.push_back(doubled_twice(batcher, value));
  EXPECT_THAT(wait_for(all_of(std::move(tasks))), ElementsAre(4, -1, 20));
  EXPECT_THAT(sizes, ElementsAre(3, 3, 1, 1, 1));
}

TEST(Workers, RunSideBySideAndHandBackFailures) {
  Workers workers(3);
  std::latch all_started(3);
  TaskGroup group;
  for (int i = 0; i < 3; ++i) group.start(workers.run([&] { all_started.arrive_and_wait(); }));
  group.start(workers.run([] { throw FatalError("for all"); }));
  group.start(workers.run([] { throw Error("for one"); }));
  EXPECT_THROW(wait_for(group.join()), FatalError);
}

Task<int> visit(int& inside, int& most, int& visits) {
  most = std::max(most, ++inside);
  co_await WhenIdle();
  --inside;
  co_return ++visits;
}

TEST(Together, ATurnstileLimitsAndSharedWorkMerges) {
  int inside = 0;
  int most = 0;
  int visits = 0;
  Turnstile turnstile(2);
  SharedWork<int> shared;
  std::array<int, 6> results{};
  TaskGroup group;
  for (int i = 0; i < 6; ++i)
    group.start(turnstile.pass(
        store_result(shared.get(i < 2 ? "same" : std::to_string(i), visit(inside, most, visits)),
                     results.at(i))));
  wait_for(group.join());
  EXPECT_EQ(most, 2);
  EXPECT_THAT(results, ElementsAre(1, 1, 2, 3, 4, 5));
}

}  // namespace
}  // namespace assay::test
