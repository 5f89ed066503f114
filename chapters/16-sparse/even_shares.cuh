#pragma once

#include "shares.cuh"

/// A warp's products in shared memory. A cell of padding after every 32 keeps lanes that sum rows
/// of 16 or 32 entries out of each other's banks.
template <int Loads>
struct Products {
  float cells[Loads * (kLanes + 1)];
  __device__ float& operator[](unsigned i) { return cells[i + i / kLanes]; }
};

/// Multiplies a share's entries, whatever their rows. `gather(column)` gives an element of x.
template <int Loads, typename Gather>
__device__ __forceinline__ void make_products(Csr a, Share share, Gather gather,
                                              Products<Loads>& products) {
  const int lane = threadIdx.x % kLanes;
  const int* columns = a.column + share.base + lane;
  const float* values = a.value + share.base + lane;
  int column[Loads];
  float value[Loads], element[Loads];
#pragma unroll
  for (int k = 0; k < Loads; ++k) {
    const bool ours = (k > 0 || lane >= share.begin) && k * kLanes + lane < share.end;
    column[k] = ours ? __ldcs(columns + k * kLanes) : 0;
    value[k] = ours ? __ldcs(values + k * kLanes) : 0;
  }
#pragma unroll
  for (int k = 0; k < Loads; ++k) element[k] = gather(column[k]);
#pragma unroll
  for (int k = 0; k < Loads; ++k) products[k * kLanes + lane] = value[k] * element[k];
}

/// Gives each lane the sum of its own stretch of the products. The whole warp helps with long ones.
template <int Loads>
__device__ float sum_stretches(Products<Loads>& products, int begin, int end) {
  const int lane = threadIdx.x % kLanes;
  const bool is_long = end - begin > kLanes;
  float sum = 0;
  if (!is_long) {
    for (int i = begin; i < end; ++i) sum += products[i];
  }
  for (unsigned waiting = __ballot_sync(kAllLanes, is_long); waiting != 0; waiting &= waiting - 1) {
    const int owner = __ffs(waiting) - 1;
    const int from = __shfl_sync(kAllLanes, begin, owner), to = __shfl_sync(kAllLanes, end, owner);
    float part = 0;
    for (int i = from + lane; i < to; i += kLanes) part += products[i];
    part = warp_sum(part);
    if (lane == owner) sum = part;
  }
  return sum;
}

/// A warp makes its share's products, and then sums them by rows, 32 rows at a time.
template <int Loads, typename Gather>
__device__ __forceinline__ void multiply_share(Csr a, Share share, Gather gather,
                                               Products<Loads>& products, float* y) {
  const int lane = threadIdx.x % kLanes, last = min(share.last_row, a.rows - 1);
  const auto load_bounds = [&](int row) {
    if (row > last) return make_int2(0, 0);
    return make_int2(__ldcs(a.row_start + row), __ldcs(a.row_start + row + 1));
  };
  int2 bounds = load_bounds(share.first_row + lane);  // Asked for early, and so not waited for.
  make_products(a, share, gather, products);
  __syncwarp();

  for (int row = share.first_row + lane; row - lane <= last; row += kLanes) {
    const int begin = max(bounds.x - share.base, share.begin);
    const int end = min(bounds.y - share.base, share.end);
    bounds = load_bounds(row + kLanes);
    const float sum = sum_stretches(products, begin, end);
    if (row > last) continue;
    if (row == share.first_row || row == share.last_row) {
      atomicAdd(y + row, sum);
    } else {
      y[row] = sum;
    }
  }
}

template <int Loads>
__global__ void __launch_bounds__(kBlockSize, 4)
    multiply_even_shares(Csr a, int shares, const int* first_row, const float* x, float* y) {
  __shared__ Products<Loads> products[kWarps];
  const int warp = threadIdx.x / kLanes, share = blockIdx.x * kWarps + warp;
  if (share >= shares) return;
  const auto gather = [&](int column) { return __ldg(x + column); };
  multiply_share(a, find_share<Loads>(a, share, first_row), gather, products[warp], y);
}

template <int Loads, int MarkingThreads>
void launch_shares(Csr a, const float* x, float* y, int* first_row) {
  const int shares = count_shares<Loads>(a);
  mark_shares<Loads, MarkingThreads>
      <<<shares * MarkingThreads / kBlockSize + 1, kBlockSize>>>(a, shares, first_row, y);
  multiply_even_shares<Loads>
      <<<book::ceil_div(shares, kWarps), kBlockSize>>>(a, shares, first_row, x, y);
}

constexpr int kFewLoads = 8, kManyLoads = 16;

/// A small matrix leaves most of the GPU idle, so it gets small shares, and a warp to mark each.
inline void launch_even_shares(Csr a, const float* x, float* y, int* first_row) {
  if (count_steps(a) < 1 << 20) return launch_shares<kFewLoads, kLanes>(a, x, y, first_row);
  launch_shares<kManyLoads, 1>(a, x, y, first_row);
}
