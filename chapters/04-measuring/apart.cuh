#pragma once

#include <cstdint>

#include "add.cuh"

/// Each thread adds two pairs, a block's width apart, and makes all four loads before it stores.
__global__ void add_apart(const float* a, const float* b, float* sum, int n) {
  const int i = 2 * blockIdx.x * blockDim.x + threadIdx.x;
  const int j = i + blockDim.x;
  const float first = i < n ? a[i] + b[i] : 0;
  const float second = j < n ? a[j] + b[j] : 0;
  if (i < n) sum[i] = first;
  if (j < n) sum[j] = second;
}

/// A launch takes microseconds, so an array too long for an `int` can simply be added in pieces.
inline void launch_apart(const float* a, const float* b, float* sum, std::int64_t n) {
  constexpr int kPiece = 1 << 30;
  for (std::int64_t done = 0; done < n; done += kPiece) {
    const int length = n - done < kPiece ? static_cast<int>(n - done) : kPiece;
    const int blocks = book::ceil_div(length, 2 * kBlockSize);
    add_apart<<<blocks, kBlockSize>>>(a + done, b + done, sum + done, length);
  }
}
