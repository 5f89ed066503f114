// A warp makes its share's products in shared memory, and turns them into running sums of rows.
#pragma once

#include "book/wide.h"
#include "shares.cuh"

template <int Loads>
struct Products {
  book::Ints<Loads / 4> flags[kLanes];  // A byte for each product, which is 1 if it starts a row.
  float cells[Loads * (kLanes + 1)];    // With padding after every 32, against bank conflicts.

  __device__ float& operator[](unsigned i) { return cells[i + i / kLanes]; }
  __device__ char& flag(unsigned i) { return reinterpret_cast<char*>(flags)[i]; }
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

/// Replaces the products by their running sum, which starts afresh at every flag.
template <int Loads>
__device__ __forceinline__ void scan_by_rows(Products<Loads>& products) {
  const int lane = threadIdx.x % kLanes;
  const auto flags = products.flags[lane];
  const auto starts_row = [&](int k) { return (flags.at[k / 4] >> k % 4 * 8 & 1) != 0; };
  float* own = &products[lane * Loads];
  float product[Loads], sum = 0;
  bool has_start = lane == 0;
#pragma unroll
  for (int k = 0; k < Loads; ++k) {
    product[k] = own[k];
    sum = starts_row(k) ? product[k] : sum + product[k];
    has_start |= starts_row(k);
  }

  // A warp's scan, in which a lane reaches back no further than the nearest lane with a flag.
  const int reach = __clz(__ballot_sync(kAllLanes, has_start) << (31 - lane));
#pragma unroll
  for (int gap = 1; gap < kLanes; gap *= 2) {
    const float lower = __shfl_up_sync(kAllLanes, sum, gap);
    if (gap <= reach) sum += lower;
  }

  sum = __shfl_up_sync(kAllLanes, sum, 1);
#pragma unroll
  for (int k = 0; k < Loads; ++k) own[k] = sum = starts_row(k) ? product[k] : sum + product[k];
}
