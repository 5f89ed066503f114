#pragma once

#include <cstdint>

#include "add.cuh"

__device__ inline float4 operator+(float4 a, float4 b) {
  return make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

/// Each thread adds four adjacent pairs. All three arrays must start at multiples of 16 bytes.
__global__ void add_wide(const float* a, const float* b, float* sum, int n) {
  const int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i + 4 <= n) {
    const float4 four_a = *reinterpret_cast<const float4*>(a + i);
    const float4 four_b = *reinterpret_cast<const float4*>(b + i);
    *reinterpret_cast<float4*>(sum + i) = four_a + four_b;
  } else {
    for (int j = i; j < n; ++j) sum[j] = a[j] + b[j];  // One thread takes the last 1 to 3.
  }
}

// [launch]
inline bool aligned(const float* address) {
  return reinterpret_cast<std::uintptr_t>(address) % sizeof(float4) == 0;
}

inline void launch_wide(const float* a, const float* b, float* sum, int n) {
  if (n > 0 && aligned(a) && aligned(b) && aligned(sum)) {
    add_wide<<<book::ceil_div(n, 4 * kBlockSize), kBlockSize>>>(a, b, sum, n);
  } else {
    launch_add(a, b, sum, n);
  }
}
// [/launch]
