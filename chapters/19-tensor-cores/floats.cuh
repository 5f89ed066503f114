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

/// A few rows of C give too few threads, so k is cut into parts of 32 or more.
inline void launch_few_rows(Product<float> product) {
  const auto [m, k, n] = product.shape;
  const int room = kPartBytes / sizeof(float) / m / n, wanted = std::min({k / 32, 96, room});
  if (wanted <= 1) return launch_thin(product, {product.c, m, n}, k);
  const int part = whole_fragments(book::ceil_div(k, wanted));
  const Matrix<float> partial{product.scratch.take<float>(kPartBytes / sizeof(float)), m, n};
  launch_thin(product, partial, part);
  launch_add_parts(partial, book::ceil_div(k, part), product.c);
}

/// C = AB in float. An element below 2^-110 may be taken to the nearest multiple of 2^-133. Where a
/// term overflows, the result is not finite, but may be NaN or the other infinity.
inline void launch_three_bf16(Product<float> product) {
  using Medium = Stage<Bf16, 128, 128, 3>;
  using Small = Stage<Bf16, 64, 64, 3>;
  const auto [m, k, n] = product.shape;
  const double pass = 25'000 + (1.0 * m + n) * k / 34;  // To split beforehand, in cost()'s units.
  if (is_ragged(product)) {
    launch_ragged(product);
  } else if (is_thin<float>(product.shape)) {
    launch_thin(product, {product.c, m, n}, k);
  } else if (is_vector(product.shape)) {
    launch_vector(product);
  } else if (m <= kThinRows && n >= 2000) {
    launch_few_rows(product);
  } else if (1.3 * cost<Small, 1>(product.shape) < pass + cost<Medium, 1>(product.shape)) {
    launch_split_on_arrival<Small>(product);
  } else {
    const Operands<Bf16> pieces = repack(product, ThreeBf16{});
    launch_pipeline<Medium>(pieces, product);
  }
}
