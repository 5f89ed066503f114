#pragma once

#include "compact_by_scan.cuh"

/// Packs the values that the warp's lanes keep, in order, from `packed[next]` on. Returns the
/// place after them.
__device__ inline int pack_row(int value, bool keep, int* packed, int next) {
  const unsigned keepers = __ballot_sync(book::kAllLanes, keep);
  const int place = next + __popc(keepers & book::lower_lanes());
  if (keep) packed[place] = value;
  return next + __popc(keepers);
}

/// Copies from shared memory, such that each warp's stores fall within one line of `to`.
__device__ inline void copy_by_lines(const int* from, int count, int* to) {
  int i = static_cast<int>(threadIdx.x) - book::misalignment<32>(to);
  if (0 <= i && i < count) to[i] = from[i];
#pragma unroll 8
  for (i += kThreads; i < count; i += kThreads) to[i] = from[i];
}

// One block fewer than the scan has, since 48 registers are too few for this kernel.
template <int Each>
__global__ void __launch_bounds__(kThreads, 4)
    compact_by_ballot(const int* in, int* out, int64_t n, int64_t* kept, Board board) {
  __shared__ int packed[kTileSize<Each>];
  prefetch_tile<Each>(in, n);
  const int tile = book::take_ticket(board.tickets);
  const Rows<Each, 1> rows(in, n, int64_t{tile} * kTileSize<Each>);
  static_assert(!wanted(0), "elements past the end read as zeros, and must not be kept");

  int count = 0;
#pragma unroll
  for (const book::Ints<1>& value : rows.at) count += wanted(value.at[0]) ? 1 : 0;
  const auto [before_thread, own_count] = book::block_scan<kThreads>(count);
  if (threadIdx.x == 0) book::post(board[tile], Known::kOwnSum, int64_t{own_count});

  int next = __shfl_sync(book::kAllLanes, before_thread, 0);
#pragma unroll
  for (const book::Ints<1>& value : rows.at) {
    next = pack_row(value.at[0], wanted(value.at[0]), packed, next);
  }

  const int64_t before_tile = sum_before<add_up_earlier>(board, tile, own_count);  // A barrier too.
  copy_by_lines(packed, own_count, out + before_tile);
  if (tile == static_cast<int>(gridDim.x) - 1 && threadIdx.x == 0) *kept = before_tile + own_count;
}

template <int Each>
void launch_ballots_of(const int* in, int* out, int64_t n, int64_t* kept, const Scratch& scratch) {
  const int tiles = n == 0 ? 1 : tiles_for(n, kTileSize<Each>);  // Someone must write the count.
  compact_by_ballot<Each>
      <<<tiles, kThreads>>>(in, out, n, kept, scratch.clear_board(tiles, kLineApart));
}

inline void launch_compact_by_ballot(const int* in, int* out, int64_t n, int64_t* kept,
                                     const Scratch& scratch) {
  if (n < kShortArray) return launch_ballots_of<kFew>(in, out, n, kept, scratch);
  launch_ballots_of<kMany>(in, out, n, kept, scratch);
}
