#pragma once

#include <cstdint>

#include "escape.cuh"

/// Whether c lies in the set's heart-shaped body, or in the disc to its left.
__host__ __device__ inline bool in_body_or_disc(Point c) {
  constexpr float kMargin = 1e-5f;  // On the very edge, rounding decides. Leave that to the loop.
  const float x = c.x - 0.25f, y_squared = c.y * c.y;
  const float q = x * x + y_squared;
  const bool in_body = q * (q + x) < 0.25f * y_squared - kMargin;
  const bool in_disc = (c.x + 1) * (c.x + 1) + y_squared < 0.0625f - kMargin;
  return in_body || in_disc;
}

/// Answers at once for those points, and leaves the others to a function such as `escape_time`.
template <int (*EscapeTime)(Point c, int limit, Point z)>
__global__ void draw_skipping_interior(int* steps, View view) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= view.width || row >= view.height) return;
  const Point c = view.point(column, row);
  const std::int64_t pixel = std::int64_t{row} * view.width + column;  // It may pass 2^31.
  steps[pixel] = in_body_or_disc(c) ? view.limit : EscapeTime(c, view.limit, {0, 0});
}
