// Hopper only. For small and thin products, a pass that splits the operands would cost more than
// the product. Here four producer warpgroups take turns to load floats and split them into a stage.
#pragma once

#include "launch.cuh"
#include "split.cuh"

constexpr int kSplitters = 4;

/// One thread's share of a `Rows` x `Columns` tile of floats, in runs of four.
template <int Rows, int Columns>
struct Floats {
  static constexpr int kAcross = Columns / 4, kApart = book::kWarpgroup / kAcross;
  static constexpr int kRuns = Rows / kApart;
  Run<float, 4> runs[kRuns];
  const float* first;
  std::size_t stride;
  int rows_left, columns_left;

  __device__ static int row(int run) { return threadIdx.x % 128 / kAcross + run * kApart; }
  __device__ static int column() { return threadIdx.x % kAcross * 4; }
  __device__ float element(int run, int i) const {
    return run * kApart < rows_left && i < columns_left ? first[run * stride + i] : 0;
  }

  __device__ Floats(Matrix<const float> from, bool wide, int top, int left)
      : first(from.at(top + row(0), left + column())),
        stride(std::size_t{kApart} * from.columns),
        rows_left(from.rows - top - row(0)),
        columns_left(from.columns - left - column()) {
    if (wide) {
#pragma unroll
      for (int run = 0; run < kRuns; ++run) {
        const auto* four = reinterpret_cast<const Run<float, 4>*>(first + run * stride);
        runs[run] = {};
        if (run * kApart < rows_left && columns_left > 0) runs[run] = *four;
      }
    } else {
#pragma unroll
      for (int i = 0; i < 4 * kRuns; ++i) runs[i / 4].at[i % 4] = element(i / 4, i % 4);
    }
  }

  /// Writes three pieces of each element to `place(piece, row, column)`. The first loop is split()
  /// for two floats at a time, without its care for the extremes. If there were any, it goes again.
  template <typename Place>
  __device__ void store(bool rows_outside_matter, Place place) {
    float largest = 0;
#pragma unroll
    for (int run = 0; run < kRuns; ++run) {
      if (!rows_outside_matter && run * kApart >= rows_left) break;
      float(&x)[4] = runs[run].at;
      for (const float each : x) largest = fmaxf(largest, fabsf(each));
#pragma unroll
      for (int piece = 0; piece < 3; ++piece) {
        const Run<unsigned, 2> pairs{
            {book::pack_pair<Bf16>(x[0], x[1]), book::pack_pair<Bf16>(x[2], x[3])}};
        *reinterpret_cast<Run<unsigned, 2>*>(place(piece, row(run), column())) = pairs;
        for (int i = 0; i < 4; ++i) {  // A bf16 is the upper half of a float.
          x[i] -= __uint_as_float(i % 2 == 0 ? pairs.at[i / 2] << 16 : pairs.at[i / 2] & ~0xffffU);
        }
      }
    }
    if (largest <= kLargestBf16) return;
#pragma unroll 1
    for (int i = 0; i < 4 * kRuns; ++i) {
      Bf16 pieces[3];
      split(element(i / 4, i % 4), pieces);
      for (int p = 0; p < 3; ++p) *place(p, row(i / 4), column() + i % 4) = pieces[p];
    }
  }
};

struct FloatSource {
  Operands<float> operands;
  bool wide_a, wide_b;  // Whether each allows 16-byte loads.
};

/// Each producer fills every fourth stage, in the layout that the TMA would give it.
template <typename S>
__device__ void run_splitter(Ring<S, 1>& ring, const FloatSource& source, const Schedule& schedule,
                             int producer) {
  static_assert(Ring<S, 1>::kSize % kSplitters == 0,
                "each producer must see every phase of its stages");
  unsigned turn = 0;
  for_each_task<S, 1>(schedule, [&](Task task) {
    for (int step = task.first_step; step < task.first_step + task.steps; ++step, ++turn) {
      if (turn % kSplitters != producer) continue;
      const int i = step * S::kDepth;
      Floats<S::kRows, S::kDepth> a(source.operands.a, source.wide_a, task.top, i);
      Floats<S::kDepth, S::kColumns> b(source.operands.b, source.wide_b, i, task.left);
      S& stage = ring.wait_until_empty(turn);
      // Rows beyond A reach only rows beyond C, but those beyond B are terms of every sum.
      a.store(false, [&](int piece, int row, int column) {
        return stage.a[piece] + book::swizzled<2 * S::kDepth>(row, 2 * column) / 2U;
      });
      b.store(true, [&](int piece, int row, unsigned column) {
        return stage.b[piece][column / kBoxWidth] +
               book::swizzled(row, column % kBoxWidth * 2) / 2U;
      });
      book::fence_shared();
      ring.full[turn % ring.kSize].arrive();
    }
  });
}

template <typename S>
__global__ void __launch_bounds__(kSplitters* book::kWarpgroup + kConsumerThreads<S>, 1)
    multiply_floats(const __grid_constant__ FloatSource source,
                    const __grid_constant__ Job<float, AsItIs> job) {
  if constexpr (book::kHopperCode) {
    auto& shared = book::aligned_shared<Shared<S, 1>>();
    if (threadIdx.x == 0) shared.ring.init(/*producers=*/book::kWarpgroup);
    __syncthreads();
    book::wait_for_earlier_kernels();

    const int warpgroup = book::warpgroup_index();
    if (warpgroup < kSplitters) {
      run_splitter(shared.ring, source, job.schedule, warpgroup);
    } else {
      run_consumer(shared, job, /*band=*/warpgroup - kSplitters);
    }
  }
}

template <typename S>
void launch_split_on_arrival(const Product<float>& product) {
  const Operands<float> operands = operands_of(product);
  const FloatSource source{operands, fits_boxes(operands.a), fits_boxes(operands.b)};
  launch_job<S, 1>(multiply_floats<S>, kSplitters, source, product);
}
