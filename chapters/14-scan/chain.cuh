#pragma once

#include "book/scan.h"
#include "scratch.cuh"

/// Waits for the prefix of the tile before, and passes it on with `own_sum` added.
__device__ inline int64_t wait_in_chain(Board board, int tile, int own_sum) {
  Status previous = {};
  while (tile > 0 && previous.known() != Known::kPrefix) previous = book::peek(board[tile - 1]);
  if (threadIdx.x == 0) book::post(board[tile], Known::kPrefix, previous.sum() + own_sum);
  return previous.sum();
}

/// A way for a block's first warp to find the sum of all the tiles before its own.
using Finder = int64_t (*)(Board board, int tile, int own_sum);

/// Has the first warp find that sum, and returns it in every thread.
template <Finder Find>
__device__ int64_t sum_before(Board board, int tile, int own_sum) {
  __shared__ int64_t found;
  if (threadIdx.x < 32) {
    const int64_t sum = Find(board, tile, own_sum);
    if (threadIdx.x == 0) found = sum;
  }
  __syncthreads();
  return found;
}

template <Finder Find>
__global__ void scan_in_one_pass(const int* in, int* out, int64_t n, Board board) {
  const int tile = book::take_ticket(board.tickets);
  const int64_t i = element_in(tile);
  const int value = i < n ? in[i] : 0;
  const auto [before_thread, own_sum] = book::block_scan<kBlockSize>(value);
  const int64_t before_tile = sum_before<Find>(board, tile, own_sum);
  if (i < n) out[i] = static_cast<int>(before_tile + before_thread + value);
}

template <Finder Find>
void launch_one_pass(const int* in, int* out, int64_t n, const Scratch& scratch) {
  const int tiles = tiles_for(n, kBlockSize);
  if (n > 0) scan_in_one_pass<Find><<<tiles, kBlockSize>>>(in, out, n, scratch.clear_board(tiles));
}
