#include "exercise.h"

using namespace book::exercise;

void launch_long_rows(const int* in, int rows, int width, int* out);

TEST_CASE("each row is scanned from its own start") {
  constexpr int kRows = 3;
  for (const int width : lengths(1, 2500)) {
    Trial trial("%d rows of %d", kRows, width);
    const std::vector<int> values = trial.random(kRows * width, -100, 100);
    std::vector<int> sums = values;
    for (int i = 0; i < kRows * width; ++i) {
      if (i % width != 0) sums[i] += sums[i - 1];
    }
    trial.run(launch_long_rows, input("in", values), kRows, width,
              output("out", sums).columns(width));
    trial.at_most(kGlobalReads, kRows * width, "Keep the sum so far in a variable.");
  }
}
