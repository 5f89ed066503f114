#include <algorithm>

#include "exercise.h"

using namespace book::exercise;

void find_records(const int* heights, int* records, int n);

TEST_CASE("each day gets the highest level so far") {
  for (const int n : lengths(1, 20'000)) {
    Trial trial("n = %d", n);
    std::vector<int> heights = trial.random(n, -900, -100), records(n);
    for (int i = 0; i < n; ++i) {
      heights[i] += i;  // The river rises, so that records keep falling.
      records[i] = i == 0 ? heights[0] : std::max(records[i - 1], heights[i]);
    }
    trial.run(find_records, input("heights", heights), output("records", records), n);
  }
}
