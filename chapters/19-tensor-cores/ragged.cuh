// For shallow products whose rows are not aligned: a padded copy would cost more than the product.
#pragma once

#include <algorithm>

#include "repack.cuh"

constexpr int kRaggedThreads = 256;

/// Copies a piece of a matrix into a tile of floats, one element at a time, with zeros past the
/// edge.
template <int Rows, int Columns, typename T>
__device__ void load_ragged(float (&tile)[Rows][Columns], Matrix<const T> from, int top, int left) {
  constexpr int kStep = kRaggedThreads / Columns;
  const int y = threadIdx.x / Columns, x = threadIdx.x % Columns;
  const int rows = left + x < from.columns ? from.rows - top - y : 0;
  const T* first = from.at(top + y, left + x);
  T loaded[Rows / kStep];
#pragma unroll
  for (int i = 0; i < Rows; i += kStep) {
    loaded[i / kStep] = i < rows ? first[std::size_t(i) * from.columns] : T(0.0f);
  }
#pragma unroll
  for (int i = 0; i < Rows; i += kStep) tile[y + i][x] = loaded[i / kStep];
}

/// Chapter 18's register tiles, in float arithmetic. A thread's columns are a warp's width apart,
/// so that stores of single elements are coalesced.
template <typename T, int Columns, int Depth>
__global__ void __launch_bounds__(kRaggedThreads, 3)
    multiply_ragged(Operands<T> operands, Matrix<T> c) {
  constexpr int kRows = 32 * kRaggedThreads / Columns;
  constexpr int kAcross = Columns < 128 ? Columns / 32 : 4, kDown = 32 / kAcross;  // The patch.
  constexpr int kWarpsAcross = Columns / (32 * kAcross);
  __shared__ __align__(16) float a[kRows][Depth], b[Depth][Columns];
  const int down = book::ceil_div(c.rows, kRows), across = gridDim.x / down;
  // Blocks that run together go along the shorter side, and so share their larger operand.
  const int top = (down < across ? blockIdx.x % down : blockIdx.x / across) * kRows;
  const int left = (down < across ? blockIdx.x / down : blockIdx.x % across) * Columns;
  const int warp = threadIdx.x / 32, y = warp / kWarpsAcross * kDown;
  const int x = warp % kWarpsAcross * 32 * kAcross + threadIdx.x % 32;

  float sums[kDown][kAcross] = {};
  for (int start = 0; start < operands.a.columns; start += Depth) {
    load_ragged(a, operands.a, top, start);
    load_ragged(b, operands.b, start, left);
    __syncthreads();
    for (int i = 0; i < min(Depth, operands.a.columns - start); i += 4) {
#pragma unroll
      for (int row = 0; row < kDown; ++row) {
        const auto four = *reinterpret_cast<const Run<float, 4>*>(&a[y + row][i]);
        for (int j = 0; j < 4; ++j) {
          for (int w = 0; w < kAcross; ++w) sums[row][w] += four.at[j] * b[i + j][x + 32 * w];
        }
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int row = 0; row < kDown; ++row) {
    T* to = c.at(top + y + row, left + x);
    for (int w = 0; w < kAcross; ++w) {
      if (c.has(top + y + row, left + x + 32 * w)) to[32 * w] = T(sums[row][w]);
    }
  }
}

/// Takes the tile, of 8,192 elements, that covers C with the fewest blocks.
template <typename T, int Depth = 16>
void launch_ragged(const Product<T>& product) {
  struct Tile {
    int columns;
    void (*kernel)(Operands<T>, Matrix<T>);
  };
  const Shape shape = product.shape;
  const auto blocks = [&](Tile tile) {
    return book::ceil_div(shape.m, 32 * kRaggedThreads / tile.columns) *
           book::ceil_div(shape.n, tile.columns);
  };
  const Tile best = std::min(
      {Tile{128, multiply_ragged<T, 128, Depth>}, Tile{256, multiply_ragged<T, 256, Depth>},
       Tile{64, multiply_ragged<T, 64, Depth>}, Tile{32, multiply_ragged<T, 32, Depth>}},
      [&](Tile x, Tile y) { return blocks(x) < blocks(y); });
  best.kernel<<<blocks(best), kRaggedThreads>>>(operands_of(product),
                                                {product.c, shape.m, shape.n});
}
