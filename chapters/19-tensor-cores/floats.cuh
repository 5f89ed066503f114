// Hopper only. The float product from two halves, and from three bf16 pieces.
#pragma once

#include "split_on_arrival.cuh"

inline void launch_two_halves(Product<float> product) {
  const Largest largest = largest_in(product);
  const Operands<Half> pieces = repack(product, TwoHalves{largest});
  launch_pipeline<Stage<Half, 128, 128, 2>, 2>(pieces, product, {}, Unscale{largest});
}

/// For repack(). bf16 has float's range, so there is nothing to scale.
struct ThreeBf16 {
  using Piece = Bf16;
  static constexpr int kPieces = 3;
  __device__ void operator()(float x, Bf16 (&pieces)[3], bool, int) const { split(x, pieces); }
};

constexpr int kThinRows = 8;

/// For products so thin that a stage would hold little but zeros: ordinary float arithmetic, with
/// a thread for kThinRows elements of one column.
__global__ void multiply_thin(Operands<float> operands, Matrix<float> c) {
  const auto [a, b] = operands;
  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const int top = thread / c.columns * kThinRows, column = thread % c.columns;
  if (top >= c.rows) return;
  float sums[kThinRows] = {};
#pragma unroll 4
  for (int i = 0; i < a.columns; ++i) {
    const float from_b = *b.at(i, column);
    for (int y = 0; y < kThinRows; ++y) sums[y] += a.at(min(top + y, a.rows - 1), 0)[i] * from_b;
  }
  for (int y = 0; y < kThinRows; ++y) {
    if (top + y < c.rows) *c.at(top + y, column) = sums[y];
  }
}

/// C = AB in float. An element below 2^-110 may be taken to the nearest multiple of 2^-133. Where a
/// term overflows, the result is not finite, but may be NaN or the other infinity.
inline void launch_three_bf16(Product<float> product) {
  using Medium = Stage<Bf16, 128, 128, 3>;
  using Small = Stage<Bf16, 64, 64, 3>;
  const auto [m, k, n] = product.shape;
  const double pass = 25'000 + (1.0 * m + n) * k / 34;  // To split beforehand, in cost()'s units.
  if (k <= 32 && std::min({m, n, 64}) * (k + 4) < 500) {
    const std::size_t threads = std::size_t{1} * book::ceil_div(m, kThinRows) * n;
    multiply_thin<<<(threads + 255) / 256, 256>>>(operands_of(product), {product.c, m, n});
  } else if (1.3 * cost<Small, 1>(product.shape) < pass + cost<Medium, 1>(product.shape)) {
    launch_split_on_arrival<Small>(product);
  } else {
    const Operands<Bf16> pieces = repack(product, ThreeBf16{});
    launch_pipeline<Medium>(pieces, product);
  }
}
