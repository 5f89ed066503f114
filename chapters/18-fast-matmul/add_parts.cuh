#pragma once

#include "book/grid.h"

constexpr int kAdders = 256;

/// Adds `count` arrays of `size` floats. The rows of a block share out the arrays among them.
__global__ void add_parts(const float* parts, float* c, int size, int count) {
  __shared__ float sums[kAdders];
  const int x = threadIdx.x, y = threadIdx.y, width = blockDim.x, height = blockDim.y;
  const int i = blockIdx.x * width + x;

  float sum = 0;
#pragma unroll 4
  for (int part = y; part < count && i < size; part += height) sum += parts[part * size + i];
  for (int half = height / 2; half > 0; half /= 2) {
    if (half <= y && y < 2 * half) sums[y * width + x] = sum;
    __syncthreads();
    if (y < half) sum += sums[(y + half) * width + x];
  }
  if (y == 0 && i < size) c[i] = sum;
}

inline void launch_add_parts(const float* parts, float* c, int size, int count) {
  int height = 1;
  while (16 * height <= count && height < kAdders)
    height *= 2;  // Eight or more arrays for each row.
  const int width = kAdders / height;
  add_parts<<<book::ceil_div(size, width), dim3(width, height)>>>(parts, c, size, count);
}
