#include <algorithm>
#include <cmath>

#include "exercise.h"

using namespace book::exercise;

void launch_merge(const float* largest, const float* sums, const float* blends, float* out,
                  int parts, int size);

TEST_CASE("the merged parts give attention over all the keys") {
  constexpr int kKeys = 3;  // In each part.
  int round = 0;
  for (const auto [parts, size] : shapes(20, 256)) {
    Trial trial("%d parts, head size %d", parts, size);
    const float level = round % 3 == 0 ? 0 : round % 3 == 1 ? 200 : -200;
    const bool hide_first = parts > 2 && round % 2 == 1;
    ++round;
    const std::vector<float> scores = trial.random(parts * kKeys, level - 3, level + 3);
    const std::vector<float> values = trial.random(parts * kKeys * size, -1.0f, 1.0f);
    std::vector<float> largest(parts, -INFINITY), sums(parts), blends(parts * size);
    std::vector<double> out(size);
    double total = 0;
    const int first = hide_first ? kKeys : 0;
    for (int j = first; j < parts * kKeys; ++j) {
      largest[j / kKeys] = std::max(largest[j / kKeys], scores[j]);
      total += std::exp(double{scores[j]});
    }
    for (int j = first; j < parts * kKeys; ++j) {
      const float weight = std::exp(scores[j] - largest[j / kKeys]);
      sums[j / kKeys] += weight;
      for (int c = 0; c < size; ++c) {
        blends[j / kKeys * size + c] += weight * values[j * size + c];
        out[c] += std::exp(double{scores[j]}) / total * values[j * size + c];
      }
    }
    trial.run(launch_merge, input("largest", largest), input("sums", sums),
              input("blends", blends).columns(size), output<float>("out", out).within(1e-5), parts,
              size);
  }
}
