#include "exercise.h"

using namespace book::exercise;

void fill_halos(int* const* slabs, const int* lengths, int parts, int radius);

TEST_CASE("each halo holds its neighbour's cells") {
  for (const int parts : {2, 1, 3, 7}) {
    for (const int radius : {1, 2, 5}) {
      Trial trial("%d slabs of radius %d, one after another in `all`", parts, radius);
      const std::vector<int> sizes = trial.random(parts, radius, radius + 40);
      int n = 0;
      for (const int size : sizes) n += size;
      const std::vector<int> ring = trial.random(n, 1, 9999);

      std::vector<int> before, after, starts;
      int first = 0;
      for (const int size : sizes) {
        starts.push_back(static_cast<int>(after.size()) + radius);
        for (int i = -radius; i < size + radius; ++i) {
          after.push_back(ring[(first + i + n) % n]);
          before.push_back(0 <= i && i < size ? after.back() : -1);
        }
        first += size;
      }
      const auto fill = [&](int* all) {
        std::vector<int*> slabs(parts);
        for (int p = 0; p < parts; ++p) slabs[p] = all + starts[p];
        fill_halos(slabs.data(), sizes.data(), parts, radius);
      };
      trial.allow_host_work();
      trial.run(fill, output("all", after).starting_as(before));
      trial.at_most(kCopiesOut, 0, "Copy from device memory to device memory.");
    }
  }
}
