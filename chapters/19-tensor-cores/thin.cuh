// For products so thin that a stage would hold little but zeros: ordinary float arithmetic.
#pragma once

#include <algorithm>

#include "repack.cuh"
#include "stage.cuh"

/// A thread's patch of C is four rows of 16 bytes.
constexpr int kThinRows = 4;
template <typename T>
constexpr int kThinColumns = 16 / sizeof(T);

template <int Count, typename T>
__device__ Run<T, Count> run_at(Matrix<const T> from, int row, int column) {
  return *reinterpret_cast<const Run<T, Count>*>(from.at(row, column));
}

/// Loads A in runs of `Depth` elements and B in runs of `Width`. The threads' rows and runs are
/// interleaved, so that neighbours load neighbours. Each row of the grid sums `part` values of k.
template <typename T, int Depth, int Width>
__global__ void multiply_thin(Operands<T> operands, Matrix<T> c, int part) {
  constexpr int kRuns = kThinColumns<T> / Width;
  const auto [a, b] = operands;
  const int across = book::ceil_div(c.columns, blockDim.x * kThinColumns<T>);
  const int top = blockIdx.x / across * blockDim.y * kThinRows + threadIdx.y;
  const int left = blockIdx.x % across * blockDim.x * kThinColumns<T> + threadIdx.x * Width;
  const auto row = [&](int y) -> int { return top + y * blockDim.y; };
  const auto column = [&](int x) -> int { return left + x * blockDim.x * Width; };
  const int first = blockIdx.y * part, end = first + min(part, a.columns - first);
  if (!c.has(top, left)) return;

  // Threads above one another would all wait for the same row of B, so each asks for others early.
  const int ahead = left + threadIdx.x * (kThinColumns<T> - Width);
  if (blockDim.y > 1 && ahead < c.columns) {
#pragma unroll 1
    for (int i = threadIdx.y; i < min(end, 8 * blockDim.y); i += blockDim.y) {
      asm volatile("prefetch.global.L1 [%0];" : : "l"(b.at(i, ahead)));
    }
  }

  float sums[kThinRows][kRuns][Width] = {};
#pragma unroll(Depth == 1 ? 4 : 2)
  for (int i = first; i < end; i += Depth) {
    Run<T, Depth> from_a[kThinRows];
    for (int y = 0; y < kThinRows; ++y) from_a[y] = run_at<Depth>(a, min(row(y), c.rows - 1), i);
#pragma unroll
    for (int j = 0; j < Depth; ++j) {
#pragma unroll
      for (int x = 0; x < kRuns; ++x) {
        const auto from_b = run_at<Width>(b, i + j, min(column(x), c.columns - Width));
        for (int y = 0; y < kThinRows; ++y) {
          const float factor = from_a[y].at[j];
          for (int w = 0; w < Width; ++w) sums[y][x][w] += factor * float(from_b.at[w]);
        }
      }
    }
  }
#pragma unroll
  for (int y = 0; y < kThinRows; ++y) {
#pragma unroll
    for (int x = 0; x < kRuns; ++x) {
      Run<T, Width> run;
      for (int w = 0; w < Width; ++w) run.at[w] = T(sums[y][x][w]);
      auto* to = reinterpret_cast<Run<T, Width>*>(c.at(row(y), column(x), blockIdx.y));
      if (c.has(row(y), column(x))) *to = run;
    }
  }
}

/// Whether multiply_thin() is the fastest way, with k whole.
template <typename T>
bool is_thin(Shape shape) {
  const auto [m, k, n] = shape;
  if (k <= 8) return true;
  if (std::max(m, n) / k < 4000 / sizeof(T))
    return false;                                  // Too few threads to hide a long loop's waits.
  if (m > n && k * sizeof(T) > 128) return false;  // The rows of A would not stay in the cache.
  return std::min(m, n) * (k - 8.0) <= 224 * sizeof(T);
}

/// A block takes all the rows of a flat C, so that B is read once.
template <typename T>
dim3 thin_block(Shape shape) {
  const int down = book::ceil_div(shape.m, kThinRows);
  const int across = book::ceil_div(shape.n, kThinColumns<T>);
  if (down <= 16) return dim3(std::min(across, (down <= 4 ? 128 : 256) / down), down);
  // With a row to each thread, long rows of floats would push one another out of the cache.
  const int width = std::clamp(across, sizeof(T) == 4 && shape.k > 16 ? 2 : 1, 32);
  return dim3(width, 128 / width);
}

/// `part` is k or a multiple of 16. The results of several parts lie one after another in `c`.
template <typename T>
void launch_thin(const Product<T>& product, Matrix<T> c, int part) {
  constexpr int kRun = kThinColumns<T>;
  const Operands<T> operands = operands_of(product);
  const bool deep = fits_boxes(operands.a), wide = fits_boxes(operands.b) && fits_boxes(c);
  const auto kernel = deep ? (wide ? multiply_thin<T, kRun, kRun> : multiply_thin<T, kRun, 1>)
                           : (wide ? multiply_thin<T, 1, kRun> : multiply_thin<T, 1, 1>);
  const dim3 block = thin_block<T>(product.shape);
  const int tiles =
      book::ceil_div(c.rows, block.y * kThinRows) * book::ceil_div(c.columns, block.x * kRun);
  kernel<<<dim3(tiles, book::ceil_div(product.shape.k, part)), block>>>(operands, c, part);
}
