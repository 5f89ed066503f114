#pragma once

#include <cstdint>

#include "book/check.h"
#include "book/grid.h"
#include "global_atomics.cuh"

/// Each block counts its share of the values in shared memory, and then adds its bins to `counts`.
template <int Bins, typename Value>
__global__ void count_in_shared(const Value* values, int n, unsigned* counts) {
  __shared__ unsigned bins[Bins];
  for (int bin = threadIdx.x; bin < Bins; bin += blockDim.x) bins[bin] = 0;
  __syncthreads();  // No thread may count into a bin that another has yet to clear.

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    const unsigned value = values[i];
    if (value < Bins) atomicAdd(&bins[value], 1);
  }
  __syncthreads();  // No thread may hand on a bin that another is still counting into.

  for (int bin = threadIdx.x; bin < Bins; bin += blockDim.x) {
    if (bins[bin] != 0) atomicAdd(&counts[bin], bins[bin]);
  }
}

/// Enough blocks for 16 values a thread, but no more than two for each multiprocessor.
inline int blocks_for(std::int64_t n) {
  int device = 0, multiprocessors = 0;
  book::check(cudaGetDevice(&device));
  book::check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  const std::int64_t wanted = book::ceil_div(n, 16 * kBlockSize);
  return wanted < 2 * multiprocessors ? static_cast<int>(wanted) : 2 * multiprocessors;
}

template <int Bins, typename Value>
void launch_private(const Value* values, int n, unsigned* counts) {
  if (n > 0) count_in_shared<Bins><<<blocks_for(n), kBlockSize>>>(values, n, counts);
}
