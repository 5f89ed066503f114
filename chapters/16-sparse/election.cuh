// Picks the columns whose elements of x are worth keeping in shared memory, from a sample of
// entries.
#pragma once

#include <cstdint>

#include "book/scan.h"
#include "even_shares.cuh"

// Column c can be kept only in slot c % kSlots, where its tag, c / kSlots, tells it from the
// others.
constexpr unsigned kSlots = 22'783;  // Odd, so that multiples of a power of two do not collide.
constexpr unsigned kTags = 1 << 16;
constexpr int kEntriesPerVoter = 256;

/// The device memory of one election. `support`, `winners` and `tallies` start at zero.
struct Election {
  int voters;
  unsigned quorum;    // The support that makes a table worth its room.
  unsigned* support;  // The votes for winners that are clearly popular.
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
__global__ void mark_and_vote(Csr a, int shares, int team, int* first_row, float* y,
                              Election election) {
  const int block = static_cast<int>(blockIdx.x) - marking_blocks(shares, team);
  if (block < 0) return mark_share<kManyLoads>(a, shares, team, first_row, y);
  vote(a, block * kBlockSize + threadIdx.x, election);
}

/// A slot that got no vote has tag 0, which names a column as good as any.
__global__ void fetch_winners(Csr a, const float* x, Election election) {
  const unsigned slot = blockIdx.x * kBlockSize + threadIdx.x;
  unsigned tally = 0;
  if (slot < kSlots) {
    const int column = election.winners[slot] % kTags * kSlots + slot;
    election.elements[slot] = column < a.columns ? x[column] : 0;
    tally = election.winners[slot] / kTags;
  }
  const unsigned by_chance = 8 + 4 * (election.voters / a.columns);  // Far above the average.
  const unsigned support = book::block_scan<kBlockSize>(tally > by_chance ? tally : 0).total;
  if (threadIdx.x == 0) atomicAdd(election.support, support);
}
