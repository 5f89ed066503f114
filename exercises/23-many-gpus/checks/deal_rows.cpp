#include "exercise.h"

using namespace book::exercise;

int first_row(int rank, int ranks, int rows);

TEST_CASE("the shares cover the rows, and are even") {
  std::vector<int> sizes = lengths(0, 1000);
  sizes.push_back(2'000'000'000);
  for (const int rows : sizes) {
    for (const int ranks : {1, 2, 3, 4, 7, 64}) {
      const Trial trial("%d rows for %d ranks", rows, ranks);
      trial.require(first_row(0, ranks, rows) == 0, "Rank 0 does not start at row 0.");
      const int end = first_row(ranks, ranks, rows);
      trial.require(end == rows, "The shares end at row " + std::to_string(end) + ".");
      for (int rank = 0; rank < ranks; ++rank) {
        const std::int64_t count =
            std::int64_t{first_row(rank + 1, ranks, rows)} - first_row(rank, ranks, rows);
        trial.require(count == rows / ranks || count == rows / ranks + 1,
                      "The shares are uneven: rank " + std::to_string(rank) + " has " +
                          std::to_string(count) + " rows.");
      }
    }
  }
}
