#pragma once

#include "chain.cuh"

// [look-back]
/// Adds up the statuses of earlier tiles, 32 at a time, back to the nearest that holds a prefix.
/// Then posts this tile's prefix.
__device__ inline int64_t add_up_earlier(Board board, int tile, int own_sum) {
  const int lane = threadIdx.x;
  int64_t sum = 0;
  unsigned prefixes = 0;  // A bit for each lane that has found one.
  for (int earlier = tile - 1 - lane; prefixes == 0; earlier -= 32) {
    Status status = Status::of(Known::kPrefix, 0);  // Before tile 0, the sum is zero.
    do {
      if (earlier >= 0) status = book::peek(board[earlier]);
    } while (__any_sync(book::kAllLanes, status.known() == Known::kNothing));
    prefixes = __ballot_sync(book::kAllLanes, status.known() == Known::kPrefix);
    if (prefixes == 0 || lane < __ffs(prefixes)) sum += status.sum();
  }
  sum = book::warp_total(sum);

  if (lane == 0) book::post(board[tile], Known::kPrefix, sum + own_sum);
  return sum;
}

__device__ inline int64_t look_back(Board board, int tile, int own_sum) {
  if (threadIdx.x == 0) book::post(board[tile], Known::kOwnSum, int64_t{own_sum});
  return add_up_earlier(board, tile, own_sum);
}
// [/look-back]
