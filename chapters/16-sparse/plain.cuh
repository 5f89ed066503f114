#pragma once

#include "book/grid.h"
#include "csr.cuh"

constexpr int kBlockSize = 256;

/// Each thread sums one row.
__global__ void multiply_plain(Csr a, const float* x, float* y) {
  const int row = blockIdx.x * kBlockSize + threadIdx.x;
  if (row >= a.rows) return;
  float sum = 0;
  for (int entry = a.row_start[row]; entry < a.row_start[row + 1]; ++entry) {
    sum += a.value[entry] * x[a.column[entry]];
  }
  y[row] = sum;
}

inline void launch_plain(Csr a, const float* x, float* y) {
  if (a.rows > 0) multiply_plain<<<book::ceil_div(a.rows, kBlockSize), kBlockSize>>>(a, x, y);
}
