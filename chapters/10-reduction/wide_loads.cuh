#pragma once

#include <cstdint>

#include "one_launch.cuh"

/// The sum of this thread's share of the array, read by four 16-byte loads at a time.
__device__ inline float wide_thread_sum(const float* __restrict__ in, std::int64_t n) {
  constexpr int kLoads = 4, kSpan = kLoads * kBlockSize;
  const int past = reinterpret_cast<std::uintptr_t>(in) % sizeof(float4) / sizeof(float);
  const int head = (4 - past) % 4;  // Elements before the first aligned one.
  const std::int64_t count = (n - head) / 4, tail = head + 4 * count;
  const float4* fours = reinterpret_cast<const float4*>(in + head);

  float sum = 0;
  const int start = blockIdx.x * kSpan + threadIdx.x;
#pragma unroll 1  // To unroll this loop too, the compiler would begin with a slow 64-bit division.
  for (std::int64_t first = start; first < count; first += gridDim.x * kSpan) {
    float4 loaded[kLoads];
    const float4* mine = fours + first;
    if (first + kSpan - kBlockSize < count) {  // Nearly always, one test can stand for all four.
#pragma unroll
      for (int k = 0; k < kLoads; ++k) loaded[k] = mine[k * kBlockSize];
    } else {
#pragma unroll
      for (int k = 0; k < kLoads; ++k) {
        loaded[k] = first + k * kBlockSize < count ? mine[k * kBlockSize] : float4{};
      }
    }
#pragma unroll
    for (const float4& four : loaded) sum += (four.x + four.y) + (four.z + four.w);
  }

  if (start < 3) {  // The first three threads of the grid take what is left at either end.
    if (start < head && start < n) sum += in[start];
    if (tail + start < n) sum += in[tail + start];
  }
  return sum;
}

__global__ void sum_with_wide_loads(const float* in, std::int64_t n, Scratch scratch, float* sum) {
  finish_in_last_block(block_sum(wide_thread_sum(in, n)), scratch, sum);
}

inline void launch_wide_loads(const float* in, std::int64_t n, Scratch scratch, float* sum) {
  sum_with_wide_loads<<<blocks_for(n), kBlockSize>>>(in, n, scratch, sum);
}
