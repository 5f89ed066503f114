#pragma once

#include "products.cuh"

/// Calls `use(row, begin, end)` for each row that the share finishes, with its stretch of products.
template <typename Use>
__device__ __forceinline__ void for_each_row(Csr a, Share share, Use use) {
  constexpr int kAtOnce = 4;  // A lane asks for this many rows before it waits for any.
  const int lane = threadIdx.x % kLanes;
#pragma unroll 1
  for (int first = share.first_row + lane; first < share.last_row; first += kAtOnce * kLanes) {
    int begin[kAtOnce], end[kAtOnce];
#pragma unroll
    for (int k = 0; k < kAtOnce; ++k) {
      const int row = min(first + k * kLanes, share.last_row - 1);
      begin[k] = max(__ldg(a.row_start + row) - share.base, share.begin);
      end[k] = __ldg(a.row_start + row + 1) - share.base;
    }
#pragma unroll
    for (int k = 0; k < kAtOnce; ++k) {
      if (first + k * kLanes < share.last_row) use(first + k * kLanes, begin[k], end[k]);
    }
  }
}

/// Writes the sums of the rows that a share finishes. Returns the sum so far of its last row.
template <int Loads, typename Gather>
__device__ __forceinline__ float multiply_share(Csr a, Share share, Gather gather,
                                                Products<Loads>& products, float* y) {
  const int lane = threadIdx.x % kLanes;
  if (share.begin == share.end) {  // No entries, so there is nothing to read.
    for (int row = share.first_row + 1 + lane; row < share.last_row; row += kLanes) y[row] = 0;
    return 0;
  }
  products.flags[lane] = {};
  make_products(a, share, gather, products);
  __syncwarp();

  if (lane == 0) products.flag(share.begin) = 1;
  for_each_row(a, share, [&](int, int begin, int end) {
    if (begin < end) products.flag(end) = 1;
  });
  __syncwarp();
  scan_by_rows(products);
  __syncwarp();

  for_each_row(a, share, [&](int row, int begin, int end) {
    const float sum = begin < end ? products[end - 1] : 0;
    if (row == share.first_row) {
      atomicAdd(y + row, sum);
    } else {
      y[row] = sum;
    }
  });
  return products.flag(share.end) == 1 ? 0 : products[share.end - 1];
}

/// Has the warp's first lane add to the row that a share leaves unfinished, if there is one.
__device__ inline void add_unfinished(Csr a, Share share, float sum, float* y) {
  if (threadIdx.x % kLanes == 0 && share.last_row < a.rows) atomicAdd(y + share.last_row, sum);
}

/// A block takes a few thousand neighbouring entries, which may want the same parts of x.
template <int Loads>
constexpr int kSharesPerBlock = 128 / Loads;

template <int Loads>
__global__ void __launch_bounds__(kSharesPerBlock<Loads>* kLanes, 32 / kSharesPerBlock<Loads>)
    multiply_even_shares(Csr a, int shares, const int* first_row, const float* x, float* y) {
  __shared__ Products<Loads> products[kSharesPerBlock<Loads>];
  __shared__ float sums[kSharesPerBlock<Loads>];
  const int warp = threadIdx.x / kLanes, first = blockIdx.x * kSharesPerBlock<Loads>;
  if (first + warp >= shares) return;
  const Share share = find_share<Loads>(a, first + warp, first_row);
  const auto gather = [&](int column) { return __ldg(x + column); };
  float sum = multiply_share(a, share, gather, products[warp], y);

  // Atomics on one address queue up, so shares that all end in one row make one between them.
  const int next = first + kSharesPerBlock<Loads>;
  if (next <= shares && first_row[first + 1] == first_row[next]) {
    if (threadIdx.x % kLanes == 0) sums[warp] = sum;
    __syncthreads();
    if (warp > 0) return;
    for (int other = 1; other < kSharesPerBlock<Loads>; ++other) sum += sums[other];
  }
  add_unfinished(a, share, sum, y);
}

template <int Loads>
void launch_shares(Csr a, const float* x, float* y, int* first_row) {
  const int shares = count_shares<Loads>(a), team = team_for(shares);
  mark_shares<Loads><<<marking_blocks(shares, team), kBlockSize>>>(a, shares, team, first_row, y);
  multiply_even_shares<Loads>
      <<<book::ceil_div(shares, kSharesPerBlock<Loads>), kSharesPerBlock<Loads> * kLanes>>>(
          a, shares, first_row, x, y);
}

constexpr int kFewLoads = 8, kManyLoads = 16;

/// A small matrix leaves most of the GPU idle, so it gets small shares.
inline void launch_even_shares(Csr a, const float* x, float* y, int* first_row) {
  if (count_steps(a) < 1 << 20) return launch_shares<kFewLoads>(a, x, y, first_row);
  launch_shares<kManyLoads>(a, x, y, first_row);
}
