#include <cmath>

#include "exercise.h"

using namespace book::exercise;

void launch_softmax(const float* in, const int* lengths, float* out, int rows, int columns);

TEST_CASE("the scores that count get weights, from one read") {
  for (const auto [rows, columns] : shapes(12, 128)) {
    Trial trial("%d rows by %d columns", rows, columns);
    std::vector<float> in = trial.random(rows * columns, -3.0f, 3.0f);
    std::vector<int> counted = trial.random(rows, 1, columns);
    counted.back() = columns;
    std::vector<double> out(in.size());
    for (int row = 0; row < rows; ++row) {
      const float level = row % 3 == 0 ? 0 : row % 3 == 1 ? 200 : -200;
      const int start = row * columns, end = start + counted[row];
      double sum = 0;
      for (int i = start; i < end; ++i) {
        in[i] += level;
        out[i] = std::exp(double{in[i]});
        sum += out[i];
      }
      for (int i = start; i < end; ++i) out[i] /= sum;
    }
    trial.run(launch_softmax, input("in", in).columns(columns), input("lengths", counted),
              output<float>("out", out).within(1e-5).columns(columns), rows, columns);
    // Every lane may read its row's length.
    trial.at_most(kBytesRead, 4.0 * rows * (columns + 32), "Load the scores once, into an array.");
    trial.at_most(kLocalReads, 0, "Loop over the array a fixed number of times, kEach.");
  }
}
