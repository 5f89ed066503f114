#include "product.h"

using namespace book::exercise;

Multiply launch_multiply;

TEST_CASE("the product is right, with a barrier for each slice") {
  const int sizes[][3] = {{16, 16, 16}, {16, 32, 16}, {32, 48, 16}, {16, 112, 48}};
  for (const auto& [m, k, n] : sizes) {
    const Trial trial = try_product(launch_multiply, m, k, n);
    const int blocks = m / 16 * (n / 16), slices = k / 16;
    trial.at_most(kBarriers, blocks * (slices + 1),
                  "With two stages, one barrier can do both jobs.");
    trial.at_most(kGlobalReads, m * k * n / 4.0, "Multiply from the slices.");
  }
}
