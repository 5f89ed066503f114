#pragma once

#include "large_tiles.cuh"

/// Sorts up to one tile of keys, which stay in shared memory between the passes.
template <int Rows>
__global__ void sort_in_one_block(const unsigned* in, unsigned* out, unsigned n) {
  __shared__ Counters counters;
  __shared__ unsigned sorted[Tile<Rows>::kSize];
  for (int pass = 0; pass < kPasses; ++pass) {
    const Tile<Rows> tile(pass == 0 ? in : sorted, n, 0);
    plan_slots(count_digits(tile, pass, counters), counters);
    regroup(tile, pass, counters, sorted);
    __syncthreads();
  }
  for (unsigned i = threadIdx.x; i < n; i += kBlockSize) out[i] = sorted[i];
}

/// The chapter's fastest sort, for any length.
inline void launch_sort(const unsigned* in, unsigned* out, unsigned n, const Scratch& scratch) {
  if (n <= Tile<4>::kSize) {
    sort_in_one_block<4><<<1, kBlockSize>>>(in, out, n);
  } else if (n <= Tile<8>::kSize) {
    sort_in_one_block<8><<<1, kBlockSize>>>(in, out, n);
  } else if (n <= kSmallTile) {
    sort_in_one_block<kSmallRows><<<1, kBlockSize>>>(in, out, n);
  } else {
    launch_large_tiles(in, out, n, scratch);
  }
}
