#pragma once

#include <cstdint>

#include "private_bins.cuh"

/// Has the grid call `visit` once for each value. All but a few are loaded 16 bytes at a time.
template <typename Value, typename Visit>
__device__ void for_each_value(const Value* values, std::int64_t n, Visit visit) {
  constexpr int kPerWord = 4 / sizeof(Value), kPerLoad = 4 * kPerWord;
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int past = reinterpret_cast<std::uintptr_t>(values) % 16 / sizeof(Value);
  const int head = (kPerLoad - past) % kPerLoad;  // Values before the first aligned one.
  const std::int64_t loads = (n - head) / kPerLoad;
  // The first few threads take a value from the head or the tail, but do not wait for it yet.
  const std::int64_t loose = thread < head ? thread : loads * kPerLoad + thread;
  const Value left_over = loose < n ? values[loose] : 0;

  const auto visit_word = [&](unsigned word) {
#pragma unroll
    for (int k = 0; k < kPerWord; ++k) visit(static_cast<Value>(word >> (k * 32 / kPerWord)));
  };
#pragma unroll 1  // To unroll this loop, the compiler would begin with a slow 64-bit division.
  for (std::int64_t i = thread; i < loads; i += gridDim.x * blockDim.x) {
    const uint4 words = reinterpret_cast<const uint4*>(values + head)[i];
    visit_word(words.x);
    visit_word(words.y);
    visit_word(words.z);
    visit_word(words.w);
  }
  if (loose < n) visit(left_over);
}

/// Private bins again, in `Copies` copies. With 32 of them, each thread of a warp has its own bank.
template <int Bins, int Copies, typename Value>
__global__ void __launch_bounds__(kBlockSize)
    count_wide(const Value* __restrict__ values, std::int64_t n, unsigned* counts) {
  __shared__ unsigned bins[Bins + 1][Copies];  // The last row takes the values that have no bin.
  for (int i = threadIdx.x; i < (Bins + 1) * Copies; i += kBlockSize) {
    bins[i / Copies][i % Copies] = 0;
  }
  __syncthreads();

  for_each_value(values, n, [&](unsigned value) {
    atomicAdd(&bins[value < Bins ? value : Bins][threadIdx.x % Copies], 1);
  });
  __syncthreads();

  for (int bin = threadIdx.x; bin < Bins; bin += kBlockSize) {
    unsigned total = 0;
    // Neighbouring threads start at different copies, and so in different banks.
    for (int k = 0; k < Copies; ++k) total += bins[bin][(bin + k) % Copies];
    if (total != 0) atomicAdd(&counts[bin], total);
  }
}

template <int Bins, int Copies, typename Value>
void launch_wide(const Value* values, std::int64_t n, unsigned* counts) {
  const int blocks = blocks_for(n * sizeof(Value));  // Enough for one load of 16 bytes a thread.
  if (n > 0) count_wide<Bins, Copies><<<blocks, kBlockSize>>>(values, n, counts);
}
