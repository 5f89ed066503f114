#pragma once

#include "plain.cuh"

constexpr int kLanes = 32, kWarps = kBlockSize / kLanes;
constexpr unsigned kAllLanes = 0xffffffff;

/// Gives every lane the sum of all 32 values.
__device__ inline float warp_sum(float value) {
  for (int gap = kLanes / 2; gap > 0; gap /= 2) value += __shfl_xor_sync(kAllLanes, value, gap);
  return value;
}

/// Each warp sums one row.
__global__ void multiply_by_warps(Csr a, const float* x, float* y) {
  const int row = blockIdx.x * kWarps + threadIdx.x / kLanes, lane = threadIdx.x % kLanes;
  if (row >= a.rows) return;  // A whole warp leaves, so no shuffle misses a lane.
  float sum = 0;
  for (int entry = a.row_start[row] + lane; entry < a.row_start[row + 1]; entry += kLanes) {
    sum += a.value[entry] * x[a.column[entry]];
  }
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}

inline void launch_by_warps(Csr a, const float* x, float* y) {
  if (a.rows > 0) multiply_by_warps<<<book::ceil_div(a.rows, kWarps), kBlockSize>>>(a, x, y);
}
