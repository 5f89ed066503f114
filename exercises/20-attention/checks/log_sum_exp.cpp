#include <cmath>

#include "exercise.h"

using namespace book::exercise;

void launch_log_sums(const float* in, float* out, int rows, int columns);

TEST_CASE("each row's logarithm comes from one read") {
  for (const auto [rows, columns] : shapes(6, 600)) {
    Trial trial("%d rows by %d columns", rows, columns);
    std::vector<float> in = trial.random(rows * columns, -3.0f, 3.0f);
    std::vector<double> out(rows);
    for (int row = 0; row < rows; ++row) {
      const float level = row % 3 == 0 ? 0 : row % 3 == 1 ? 200 : -200;
      double sum = 0;
      for (int i = 0; i < columns; ++i) {
        float& score = in[row * columns + i];
        score = row % 2 == 1 && i < columns / 2 ? -INFINITY : score + level;
        sum += std::exp(double{score});
      }
      out[row] = std::log(sum);
    }
    trial.run(launch_log_sums, input("in", in).columns(columns),
              output<float>("out", out).within(2e-4), rows, columns);
    trial.at_most(kBytesRead, 4.0 * rows * columns, "Keep the largest and the sum in one loop.");
  }
}
