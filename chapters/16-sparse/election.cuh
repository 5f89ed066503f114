// Picks the columns whose elements of x are worth keeping in shared memory, from a sample of
// entries.
#pragma once

#include <cstdint>

#include "even_shares.cuh"

// Column c can be kept only in slot c % kSlots, where its tag, c / kSlots, tells it from the
// others.
constexpr unsigned kSlots = 24'831;  // Odd, so that multiples of a power of two do not collide.
constexpr unsigned kTags = 1 << 16;
constexpr int kEntriesPerVoter = 256;

/// The device memory of one election. `winners` and `tallies` start at zero.
struct Election {
  int voters;
  unsigned* winners;  // For each slot, the best tally so far times kTags, plus that column's tag.
  unsigned* tallies;  // Two for each voter, shared among the columns by hashing.
  float* elements;    // For each slot, its winner's element of x.
};

/// The sampled entries come in runs of 32, so that a warp's reads are coalesced.
__device__ inline void vote(Csr a, int voter, Election election) {
  const std::int64_t entry =
      std::int64_t{voter / kLanes} * kLanes * kEntriesPerVoter + voter % kLanes;
  if (entry >= a.entries) return;
  const unsigned column = a.column[entry];
  const unsigned hash = __umulhi(column * 0x9e3779b1U, 2 * election.voters);
  const unsigned tally = min(atomicAdd(&election.tallies[hash], 1U) + 1, kTags - 1);
  atomicMax(&election.winners[column % kSlots], tally * kTags + column / kSlots);
}

/// Marking and voting both spend their time waiting for memory, so they share a launch.
__global__ void mark_and_vote(Csr a, int shares, int* first_row, float* y, Election election) {
  const int i = blockIdx.x * kBlockSize + threadIdx.x;
  if (i <= shares) return mark_share<kManyLoads>(a, i, first_row, y);
  const int voter = i - book::ceil_div(shares + 1, kLanes) * kLanes;
  if (voter >= 0) vote(a, voter, election);
}

/// A slot that got no vote has tag 0, which names a column as good as any.
__global__ void fetch_winners(Csr a, const float* x, Election election) {
  const unsigned slot = blockIdx.x * kBlockSize + threadIdx.x;
  if (slot >= kSlots) return;
  const int column = election.winners[slot] % kTags * kSlots + slot;
  election.elements[slot] = column < a.columns ? x[column] : 0;
}
