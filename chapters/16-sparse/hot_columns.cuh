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
/// share. Both forms are launched, and the one that the election did not choose returns at once.
template <bool Table>
__global__ void __launch_bounds__(kHotThreads, 1)
    multiply_hot_columns(Csr a, int shares, const int* first_row, const float* x, float* y,
                         Election election) {
  if (Table != (*election.support >= election.quorum)) return;
  extern __shared__ HotMemory dynamic[];
  HotMemory& hot = dynamic[0];
  if (Table) {
#pragma unroll 8
    for (unsigned slot = threadIdx.x; slot < kSlots; slot += kHotThreads) {
      hot.elements[slot] = __ldg(election.elements + slot);
      hot.tags[slot] = __ldg(election.winners + slot) % kTags;
    }
    __syncthreads();
  }

  const auto gather = [&](unsigned column) {
    const unsigned slot = column % kSlots;
    return Table && hot.tags[slot] == column / kSlots ? hot.elements[slot] : __ldg(x + column);
  };
  const int warp = threadIdx.x / kLanes;
  for (int i = blockIdx.x * kHotWarps + warp; i < shares; i += gridDim.x * kHotWarps) {
    const Share share = find_share<kManyLoads>(a, i, first_row);
    add_unfinished(a, share, multiply_share(a, share, gather, hot.products[warp], y), y);
    __syncwarp();  // The next share overwrites the products.
  }
}

/// Whether the GPU has room for the table, and its tags can tell this matrix's columns apart.
inline bool table_fits(Csr a, const cudaDeviceProp& device) {
  return sizeof(HotMemory) <= device.sharedMemPerBlockOptin && a.columns / kSlots < kTags;
}

inline void launch_with_election(Csr a, const float* x, float* y, const Scratch& scratch,
                                 Election election) {
  const int shares = count_shares<kManyLoads>(a), team = team_for(shares);
  const int voting_blocks = book::ceil_div(election.voters, kBlockSize);
  mark_and_vote<<<marking_blocks(shares, team) + voting_blocks, kBlockSize>>>(
      a, shares, team, scratch.first_row(), y, election);
  fetch_winners<<<book::ceil_div(kSlots, kBlockSize), kBlockSize>>>(a, x, election);

  const int blocks =
      std::min(book::ceil_div(shares, kHotWarps), scratch.device.multiProcessorCount);
  const auto launch = [&](auto kernel, int bytes) {
    book::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    kernel<<<blocks, kHotThreads, bytes>>>(a, shares, scratch.first_row(), x, y, election);
  };
  launch(multiply_hot_columns<true>, sizeof(HotMemory));
  launch(multiply_hot_columns<false>, sizeof(HotMemory::products));  // The L1 cache gets the rest.
}

/// A table pays only if there are entries enough to repay the election, more columns than the L1
/// cache holds anyway, and rows and entries enough to meet a column many times.
inline void launch_hot_columns(Csr a, const float* x, float* y, const Scratch& scratch) {
  const bool may_pay = a.entries >= 1 << 24 && a.columns >= 1 << 16 && a.rows >= 1 << 14 &&
                       a.entries / 8 >= a.columns;
  if (may_pay && table_fits(a, scratch.device)) {
    return launch_with_election(a, x, y, scratch, scratch.start_election());
  }
  launch_even_shares(a, x, y, scratch.first_row());
}
