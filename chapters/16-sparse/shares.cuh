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

/// The same, by a whole warp that tries 32 rows at once: more loads, but a fifth of the waits.
__device__ inline int rows_finished_by_warp(Csr a, std::int64_t steps) {
  int low = 0, high = a.rows;
  while (low < high) {
    const int stride = book::ceil_div(high - low, kLanes);
    const int row = low + (threadIdx.x % kLanes + 1) * stride - 1;
    low += stride * __popc(__ballot_sync(kAllLanes, row < high && is_finished(a, row, steps)));
    high = min(high, low + stride - 1);
  }
  return low;
}

/// Notes the row in which a share starts. Two shares or more may add to that row, so it is cleared.
template <int Loads, int Threads = 1>
__device__ void mark_share(Csr a, int share, int* first_row, float* y) {
  const std::int64_t steps = std::int64_t{share} * kShareSteps<Loads>;
  const int row = Threads == 1 ? rows_finished(a, steps) : rows_finished_by_warp(a, steps);
  if (threadIdx.x % Threads != 0) return;
  first_row[share] = row;
  if (row < a.rows) y[row] = 0;
}

/// Marks every share, and one more, whose start is the last one's end. `Threads` is 1 or 32.
template <int Loads, int Threads>
__global__ void mark_shares(Csr a, int shares, int* first_row, float* y) {
  const int share = (blockIdx.x * kBlockSize + threadIdx.x) / Threads;
  if (share <= shares) mark_share<Loads, Threads>(a, share, first_row, y);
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
