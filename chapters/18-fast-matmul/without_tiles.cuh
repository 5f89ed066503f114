#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "product.cuh"

constexpr int kUntiledThreads = 256, kBatch = 8;

/// Whether C would fill so little of any tile, or k of any slice, that sharing cannot pay.
inline bool too_thin_for_tiles(Shape shape) {
  const auto [m, k, n] = shape;
  if (std::int64_t{m} * n > 1 << 30) return false;
  return n == 1 || m * n <= 16 || (k <= 16 && std::min(m, n) <= 4);
}

/// The plain kernel, but `lanes` threads of a warp share each sum, over `part` steps of k.
__global__ void multiply_untiled(const float* __restrict__ a, const float* __restrict__ b, float* c,
                                 Shape shape, int part, int parts, int lanes) {
  const auto [m, k, n] = shape;
  const int task = blockIdx.x * (kUntiledThreads / lanes) + threadIdx.x / lanes;
  const int lane = threadIdx.x % lanes, at = task % (m * n), which = task / (m * n);

  float sum = 0;
  if (which < parts) {
    const int first = which * part, length = min(part, k - first);
    a += std::ptrdiff_t{at / n} * k + first;
    b += std::ptrdiff_t{first} * n + at % n;
    for (int start = lane; start < length; start += kBatch * lanes) {
      float from_a[kBatch] = {}, from_b[kBatch] = {};
#pragma unroll
      for (int j = 0; j < kBatch; ++j) {  // All the loads first, so that they wait together.
        const int i = start + j * lanes;
        if (i < length) from_a[j] = a[i], from_b[j] = b[std::ptrdiff_t{i} * n];
      }
#pragma unroll
      for (int j = 0; j < kBatch; ++j) sum += from_a[j] * from_b[j];
    }
  }
  for (int mask = lanes / 2; mask > 0; mask /= 2) sum += __shfl_xor_sync(0xffffffff, sum, mask);
  if (which < parts && lane == 0) c[task] = sum;
}

inline void launch_untiled(const float* a, const float* b, float* c, Shape shape, int part) {
  int lanes = 1;
  while (kBatch * lanes < part && lanes < 32) lanes *= 2;
  const int parts = book::ceil_div(shape.k, part);
  const int blocks = book::ceil_div(shape.m * shape.n * parts, kUntiledThreads / lanes);
  multiply_untiled<<<blocks, kUntiledThreads>>>(a, b, c, shape, part, parts, lanes);
}
