#pragma once

#include "book/scan.h"
#include "scratch.cuh"

// [kernels]
__global__ void sum_tiles(const int* in, int64_t n, int* sums) {
  const int64_t i = element_in(blockIdx.x);
  const int total = book::block_scan<kBlockSize>(i < n ? in[i] : 0).total;
  if (threadIdx.x == 0) sums[blockIdx.x] = total;
}

/// `prefixes` holds the scan of the tiles' sums. `in` and `out` may be the same array.
__global__ void scan_tiles(const int* in, int* out, int64_t n, const int* prefixes) {
  const int64_t i = element_in(blockIdx.x);
  const int value = i < n ? in[i] : 0;
  const int before_tile = blockIdx.x > 0 ? prefixes[blockIdx.x - 1] : 0;
  const int before_thread = book::block_scan<kBlockSize>(value).before;
  if (i < n) out[i] = before_tile + before_thread + value;
}
// [/kernels]

/// Sums the tiles, scans those sums in the same way, and then scans the tiles.
inline void scan_in_levels(const int* in, int* out, int64_t n, int* sums) {
  const int tiles = tiles_for(n, kBlockSize);
  if (tiles > 1) {
    sum_tiles<<<tiles, kBlockSize>>>(in, n, sums);
    scan_in_levels(sums, sums, tiles, sums + tiles);
  }
  scan_tiles<<<tiles, kBlockSize>>>(in, out, n, sums);
}

inline void launch_sums_first(const int* in, int* out, int64_t n, const Scratch& scratch) {
  if (n > 0) scan_in_levels(in, out, n, scratch.spare());
}
