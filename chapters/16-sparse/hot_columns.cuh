#pragma once

#include <algorithm>
#include <cstdint>

#include "election.cuh"
#include "scratch.cuh"

constexpr int kHotWarps = 24, kHotThreads = kHotWarps * kLanes;

/// A block's shared memory: 195 KiB, which leaves the L1 cache room for the loads under way.
struct HotMemory {
  Products<kManyLoads> products[kHotWarps];
  float elements[kSlots];
  std::uint16_t tags[kSlots];
};

/// Each block copies the elected elements of x into shared memory, and then takes share after
/// share.
__global__ void __launch_bounds__(kHotThreads, 1)
    multiply_hot_columns(Csr a, int shares, const int* first_row, const float* x, float* y,
                         Election election) {
  extern __shared__ HotMemory dynamic[];
  HotMemory& hot = dynamic[0];
#pragma unroll 8
  for (unsigned slot = threadIdx.x; slot < kSlots; slot += kHotThreads) {
    hot.elements[slot] = __ldg(election.elements + slot);
    hot.tags[slot] = __ldg(election.winners + slot) % kTags;
  }
  __syncthreads();

  const auto gather = [&](unsigned column) {
    const unsigned slot = column % kSlots;
    return hot.tags[slot] == column / kSlots ? hot.elements[slot] : __ldg(x + column);
  };
  const int warp = threadIdx.x / kLanes;
  for (int share = blockIdx.x * kHotWarps + warp; share < shares; share += gridDim.x * kHotWarps) {
    multiply_share(a, find_share<kManyLoads>(a, share, first_row), gather, hot.products[warp], y);
    __syncwarp();  // The next share overwrites the products.
  }
}

/// Whether the GPU has room for the table, and its tags can tell this matrix's columns apart.
inline bool table_fits(Csr a, const cudaDeviceProp& device) {
  return sizeof(HotMemory) <= device.sharedMemPerBlockOptin && a.columns / kSlots < kTags;
}

inline void launch_with_table(Csr a, const float* x, float* y, const Scratch& scratch) {
  const int shares = count_shares<kManyLoads>(a);
  const Election election = scratch.start_election();
  mark_and_vote<<<book::ceil_div(shares + kLanes + election.voters, kBlockSize), kBlockSize>>>(
      a, shares, scratch.first_row(), y, election);
  fetch_winners<<<book::ceil_div(kSlots, kBlockSize), kBlockSize>>>(a, x, election);

  book::check(cudaFuncSetAttribute(multiply_hot_columns,
                                   cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(HotMemory)));
  const int blocks =
      std::min(book::ceil_div(shares, kHotWarps), scratch.device.multiProcessorCount);
  multiply_hot_columns<<<blocks, kHotThreads, sizeof(HotMemory)>>>(a, shares, scratch.first_row(),
                                                                   x, y, election);
}

/// A table pays only if there are entries enough to repay the election, more columns than the L1
/// cache holds anyway, and rows enough for every multiprocessor to meet a column many times.
inline void launch_hot_columns(Csr a, const float* x, float* y, const Scratch& scratch) {
  const bool may_pay = a.entries >= 1 << 22 && a.columns >= 1 << 16 && a.rows >= 1 << 14;
  if (may_pay && table_fits(a, scratch.device)) return launch_with_table(a, x, y, scratch);
  launch_even_shares(a, x, y, scratch.first_row());
}
