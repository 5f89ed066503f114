#pragma once

#include "book/grid.h"
#include "global_atomics.cuh"

/// Does what `cudaMemset` would, but the next kernel follows a kernel sooner than it does a memset.
__global__ void clear_counts(unsigned* counts, int bins) {
  const int bin = blockIdx.x * blockDim.x + threadIdx.x;
  if (bin < bins) counts[bin] = 0;
}

inline void launch_clear(unsigned* counts, int bins) {
  clear_counts<<<book::ceil_div(bins, kBlockSize), kBlockSize>>>(counts, bins);
}
