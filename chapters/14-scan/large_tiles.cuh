#pragma once

#include "book/wide.h"
#include "look_back.cuh"

constexpr int kThreads = 256, kEach = 32;  // Threads in a block, and elements for each thread.
constexpr int kTileSize = kThreads * kEach;

// Blocks on one multiprocessor. Five leave 48 registers a thread; a Turing GPU can hold only four.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
constexpr int kBlocksAtOnce = 4;
#else
constexpr int kBlocksAtOnce = 5;
#endif

/// A thread's part of a large tile. Each warp takes one stretch of the tile, as rows of 32 loads.
template <int Width>
struct Rows {
  static constexpr int kCount = kEach / Width, kStep = 32 * Width;
  book::Ints<Width> at[kCount];
  int first;  // The place of at[0] in the tile.
  int size;   // How much of the tile is inside the array. The rest reads as zeros.

  __device__ Rows(const int* in, int64_t n, int64_t start)
      : first(threadIdx.x / 32 * 32 * kEach + threadIdx.x % 32 * Width),
        size(n - start < kTileSize ? static_cast<int>(n - start) : kTileSize) {
    book::load_many(at, in + start, first, kStep, size);
  }
};

/// Stores `values` at `array + first`, which must be aligned, leaving out any from `size` on.
template <int Width>
__device__ void store_ints(int* array, int first, int size, book::Ints<Width> values) {
  if (first + Width <= size) {
    *reinterpret_cast<book::Ints<Width>*>(array + first) = values;
    return;
  }
#pragma unroll
  for (int i = 0; i < Width; ++i) {
    if (first + i < size) array[first + i] = values.at[i];
  }
}

/// Scans one row in place, starting from `carry`, and returns the carry for the next row.
template <int Width>
__device__ int scan_row(book::Ints<Width>& values, int carry) {
#pragma unroll
  for (int i = 1; i < Width; ++i) values.at[i] += values.at[i - 1];
  const int own = values.at[Width - 1], in_warp = book::warp_scan(own);
#pragma unroll
  for (int& value : values.at) value += carry + (in_warp - own);
  return carry + __shfl_sync(book::kAllLanes, in_warp, 31);
}

/// Asks the L2 cache to fetch the tile that has this block's number, one line for each thread.
__device__ inline void prefetch_tile(const int* in, int64_t n) {
  const int64_t i = int64_t{blockIdx.x} * kTileSize + threadIdx.x * kEach;
  if (i < n) asm volatile("prefetch.global.L2 [%0];" : : "l"(in + i));
}

template <int Width, bool Prefetch>
__global__ void __launch_bounds__(kThreads, kBlocksAtOnce)
    scan_large_tiles(const int* in, int* out, int64_t n, Board board) {
  if (Prefetch) prefetch_tile(in, n);
  const int tile = book::take_ticket(board.tickets);
  const int64_t start = int64_t{tile} * kTileSize;
  Rows<Width> rows(in, n, start);

  int sum = 0;
#pragma unroll
  for (const book::Ints<Width>& values : rows.at) {
#pragma unroll
    for (const int value : values.at) sum += value;
  }
  const auto [before_thread, own_sum] = book::block_scan<kThreads>(sum);
  const int before_warp = __shfl_sync(book::kAllLanes, before_thread, 0);
  int carry = static_cast<int>(sum_before<look_back>(board, tile, own_sum)) + before_warp;

#pragma unroll
  for (int row = 0; row < rows.kCount; ++row) {
    carry = scan_row(rows.at[row], carry);
    store_ints(out + start, rows.first + row * rows.kStep, rows.size, rows.at[row]);
  }
}

constexpr int kLineApart =
    128 / sizeof(Status);  // The spacing that gives each status its own line.

template <int Spacing, bool Prefetch>
void launch_large_tiles(const int* in, int* out, int64_t n, const Scratch& scratch) {
  if (n == 0) return;
  const int tiles = tiles_for(n, kTileSize);
  const Board board = scratch.clear_board(tiles, Spacing);
  if (book::misalignment<4>(in) == 0 && book::misalignment<4>(out) == 0) {
    scan_large_tiles<4, Prefetch><<<tiles, kThreads>>>(in, out, n, board);
  } else {
    scan_large_tiles<1, Prefetch><<<tiles, kThreads>>>(in, out, n, board);
  }
}
