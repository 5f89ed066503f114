#pragma once

#include <cstddef>
#include <cstdint>

#include "book/buffer.h"
#include "book/look_back.h"

using std::int64_t;

constexpr int kBlockSize = 512;

/// How many tiles it takes to hold `n` elements.
__host__ __device__ inline int tiles_for(int64_t n, int tile_size) {
  return static_cast<int>((n + tile_size - 1) / tile_size);
}

/// The element that belongs to this thread, when its block has a tile of one element a thread.
__device__ inline int64_t element_in(int64_t tile) { return tile * kBlockSize + threadIdx.x; }

using book::Known;
using Status = book::Status<int64_t>;

/// The spacing that gives each status a line of its own.
constexpr int kLineApart = 128 / sizeof(Status);

/// Where tiles post their sums: a status for each tile, `spacing` words apart.
struct Board {
  unsigned* tickets;
  Status* statuses;
  int spacing;

  __device__ Status* operator[](int64_t tile) const { return statuses + tile * spacing; }
};

__global__ void clear_statuses(Board board, int tiles) {
  const int64_t tile = element_in(blockIdx.x);
  if (tile < tiles) *board[tile] = {};
  if (tile == 0) *board.tickets = 0;
}

/// Device memory for one job at a time, on up to `n` elements. Each step uses a part of it.
class Scratch {
 public:
  // The most that a step uses of the board is a line for every 2,048 elements, and one more.
  explicit Scratch(int64_t n) : spare_(n), board_((n / 2048 + 2) * kLineApart) {}

  static std::size_t bytes_for(int64_t n) { return sizeof(int) * (n + n / 64); }

  /// Room for `n` ints.
  int* spare() const { return spare_.data(); }

  /// Launches a kernel that clears a board, and returns that board for the next launch.
  Board clear_board(int tiles, int spacing = 1) const {
    const Board board = {reinterpret_cast<unsigned*>(board_.data()), board_.data() + spacing,
                         spacing};
    // A lone tile reads nothing from the board.
    if (tiles > 1) clear_statuses<<<tiles_for(tiles, kBlockSize), kBlockSize>>>(board, tiles);
    return board;
  }

 private:
  book::DeviceBuffer<int> spare_;
  book::DeviceBuffer<Status> board_;
};
