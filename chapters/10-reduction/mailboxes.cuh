#pragma once

#include <cstdint>

#include "wide_loads.cuh"

// The block that collects, unless the grid ends sooner. It is among the first to start on a large
// GPU, but not so early that it spends long watching empty mailboxes.
constexpr unsigned kCollector = 255;

// [mail]
/// Leaves a value in an empty mailbox. Bit 32 marks the box as full, even if the value is zero.
__device__ inline void post(unsigned long long* mailbox, float value) {
  atomicExch(mailbox, 1ULL << 32 | __float_as_uint(value));
}

/// Waits for a value, and leaves the mailbox empty.
__device__ inline float collect(unsigned long long* mailbox) {
  unsigned long long mail = 0;
  while (mail == 0) mail = atomicExch(mailbox, 0ULL);
  return __uint_as_float(static_cast<unsigned>(mail));
}
// [/mail]

/// Like block_sum, but thread 0 adds up the warps' sums alone, in pairs. So few additions are over
/// sooner than five more shuffles, each of which waits for the last.
__device__ inline float quick_block_sum(float value) {
  constexpr int kWarps = kBlockSize / 32;
  __shared__ float warp_sums[kWarps];
  value = warp_sum(value);
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x != 0) return 0;

  float sums[kWarps];
  for (int i = 0; i < kWarps; ++i) sums[i] = warp_sums[i];
  for (int gap = kWarps / 2; gap > 0; gap /= 2) {
    for (int i = 0; i < gap; ++i) sums[i] += sums[i + gap];
  }
  return sums[0];
}

/// Every block posts its total, and one of the early blocks collects them as they come.
__global__ void sum_with_mailboxes(Split in, Scratch scratch, float* sum) {
  float total = quick_block_sum(wide_thread_sum(in));
  if (gridDim.x > 1) {  // A lone block has nobody to write to.
    if (threadIdx.x == 0) post(&scratch.mailboxes[blockIdx.x], total);
    if (blockIdx.x != min(gridDim.x - 1, kCollector)) return;

    __syncthreads();  // The shared memory is about to be used again.
    float collected = 0;
#pragma unroll 1
    for (int box = threadIdx.x; box < gridDim.x; box += kBlockSize) {
      collected += collect(&scratch.mailboxes[box]);
    }
    total = quick_block_sum(collected);
  }
  if (threadIdx.x == 0) *sum = total;
}

inline void launch_mailboxes(const float* in, std::int64_t n, Scratch scratch, float* sum) {
  sum_with_mailboxes<<<blocks_for(n, kMailboxes), kBlockSize>>>(split(in, n), scratch, sum);
}
