// Cuts a product into equal shares of steps. A step either adds one entry or finishes one row.
#pragma once

#include <cstdint>

#include "warp_rows.cuh"

/// The steps in a share whose lanes each load `Loads` entries. It is one load short, which leaves
/// room to start the loads on a multiple of 32 entries.
template <int Loads>
constexpr int kShareSteps = (Loads - 1) * kLanes;

inline std::int64_t count_steps(Csr a) { return std::int64_t{a.rows} + a.entries; }

template <int Loads>
int count_shares(Csr a) {
  return static_cast<int>(count_steps(a) / kShareSteps<Loads>) + 1;
}

/// Whether the first `steps` steps finish a row. Its entries and all earlier rows come before that.
__device__ inline bool is_finished(Csr a, int row, std::int64_t steps) {
  return std::int64_t{a.row_start[row + 1]} + row < steps;
}

/// How many rows the first `steps` steps finish. The rest of those steps add entries.
__device__ inline int rows_finished(Csr a, std::int64_t steps) {
  int low = 0, high = a.rows;
  while (low < high) {
    const int row = low + (high - low) / 2;
    if (is_finished(a, row, steps)) {
      low = row + 1;
    } else {
      high = row;
    }
  }
  return low;
}

/// The same, by a team of 2, 4 or more lanes, which each try a row: more loads, but fewer waits.
__device__ inline int rows_finished_by_team(Csr a, std::int64_t steps, unsigned team) {
  const unsigned lane = threadIdx.x % kLanes, member = lane % team, rows = a.rows;
  const unsigned members = kAllLanes >> (kLanes - team) << (lane - member);
  unsigned low = 0;
  for (unsigned span = rows + 1; span > 1;) {  // The answer is from `low` up to `low + span`.
    span = (span + team) / (team + 1);
    const unsigned row = low + (member + 1) * span - 1;
    const bool finished = row < rows && is_finished(a, static_cast<int>(row), steps);
    low += span * __popc(__ballot_sync(kAllLanes, finished) & members);
  }
  return static_cast<int>(low);
}

/// The largest team with which an H100 can search for all the shares at once.
inline int team_for(int shares) {
  int team = kLanes;
  while (team > 1 && shares > (1 << 18) / team) team /= 2;
  return team;
}

/// The search leaves the memory nearly idle, so it may as well fetch the first 2 MiB of entries.
__device__ inline void prefetch_entries(Csr a, int line) {
  if (line >= min(a.entries / 32, 1 << 13)) return;
  asm volatile("prefetch.global.L2 [%0];" : : "l"(a.column + 32 * line));
  asm volatile("prefetch.global.L2 [%0];" : : "l"(a.value + 32 * line));
}

/// Notes the row in which a team's share starts. Two shares or more may add to that row, so it is
/// cleared. One share too many is marked, whose start is the last one's end.
template <int Loads>
__device__ void mark_share(Csr a, int shares, int team, int* first_row, float* y) {
  const int i = blockIdx.x * kBlockSize + threadIdx.x, share = i / team;
  prefetch_entries(a, i);
  const std::int64_t steps = std::int64_t{share} * kShareSteps<Loads>;
  const int row = team == 1 ? rows_finished(a, steps) : rows_finished_by_team(a, steps, team);
  if (share > shares || i % team != 0) return;
  first_row[share] = row;
  if (row < a.rows) y[row] = 0;
}

__host__ __device__ inline int marking_blocks(int shares, int team) {
  return shares * team / kBlockSize + 1;
}

template <int Loads>
__global__ void mark_shares(Csr a, int shares, int team, int* first_row, float* y) {
  mark_share<Loads>(a, shares, team, first_row, y);
}

/// One warp's part of the matrix.
struct Share {
  int first_row, last_row;  // Both may have entries in other shares too.
  int base;                 // The first entry, rounded down to a multiple of 32.
  int begin, end;           // The entries, counted from `base`.
};

template <int Loads>
__device__ Share find_share(Csr a, int share, const int* first_row) {
  const int first = first_row[share], last = first_row[share + 1];
  const std::int64_t steps = std::int64_t{share} * kShareSteps<Loads>;
  const int begin = static_cast<int>(steps - first), base = begin / kLanes * kLanes;
  const int end = min(begin + kShareSteps<Loads> - (last - first), a.entries);
  return {first, last, base, begin - base, end - base};
}
