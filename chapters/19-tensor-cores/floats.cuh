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

/// Chapter 6's kernel, for products so thin that a stage would hold little but zeros.
__global__ void multiply_thin(Operands<float> operands, Matrix<float> c) {
  const auto [a, b] = operands;
  const std::size_t element = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (element >= c.size()) return;
  const float *row = a.at(element / c.columns, 0), *column = b.at(0, element % c.columns);
  float sum = 0;
#pragma unroll 8
  for (int i = 0; i < a.columns; ++i, column += b.columns) sum += row[i] * *column;
  c.data[element] = sum;
}

/// C = AB in float. An element below 2^-110 may be taken to the nearest multiple of 2^-133. Where a
/// term overflows, the result is not finite, but may be NaN or the other infinity.
inline void launch_three_bf16(Product<float> product) {
  using Medium = Stage<Bf16, 128, 128, 3>;
  using Small = Stage<Bf16, 64, 64, 3>;
  const auto [m, k, n] = product.shape;
  const Matrix<float> c{product.c, m, n};
  const double pass = 25'000 + (1.0 * m + n) * k / 34;  // To split beforehand, in cost()'s units.
  if (k <= 32 && std::min({m, n, 64}) * (k + 4) < 500) {
    multiply_thin<<<(c.size() + 255) / 256, 256>>>(operands_of(product), c);
  } else if (1.3 * cost<Small, 1>(product.shape) < pass + cost<Medium, 1>(product.shape)) {
    launch_split_on_arrival<Small>(product);
  } else {
    const Operands<Bf16> pieces = repack(product, ThreeBf16{});
    launch_pipeline<Medium>(pieces, product);
  }
}
