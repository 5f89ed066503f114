#pragma once

#include "large_tiles.cuh"

constexpr int kFewKeys = 8192;

/// Each warp takes one key, and counts the keys that belong before it. That count is its place.
__global__ void sort_by_comparing_all(const unsigned* in, unsigned* out, int n) {
  __shared__ unsigned keys[kFewKeys];
#pragma unroll 8
  for (int i = threadIdx.x; i < n; i += kBlockSize) keys[i] = in[i];
  __syncthreads();

  const int lane = threadIdx.x % 32, own = blockIdx.x * kWarps + threadIdx.x / 32;
  if (own >= n) return;
  const unsigned key = keys[own];
  int before = 0, i = lane;
  for (; i < own; i += 32) before += keys[i] <= key;  // Equal keys keep their order.
  for (; i < n; i += 32) before += keys[i] < key;
  const int place = book::warp_total(before);
  if (lane == 0) out[place] = key;
}

/// The chapter's fastest sort, for any length.
inline void launch_sort(const unsigned* in, unsigned* out, unsigned n, const Scratch& scratch) {
  if (n > kFewKeys) return launch_large_tiles(in, out, n, scratch);
  if (n > 0)
    sort_by_comparing_all<<<tiles_for(n, kWarps), kBlockSize>>>(in, out, static_cast<int>(n));
}
