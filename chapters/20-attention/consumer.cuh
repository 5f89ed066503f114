#pragma once

#include <cmath>
#include <cstddef>

#include "book/hopper.h"
#include "job.cuh"
#include "reduce.cuh"
#include "ring.cuh"

constexpr int kQueries = 64;  // For each consumer: the height of a wgmma.
constexpr int kDepth = 16;    // How far one wgmma goes along the index that is summed over.

/// The keys in a tile. The widest heads leave fewer registers for scores.
template <int Size>
constexpr int kKeys = Size <= 128 ? 128 : 64;

/// 2^x in one instruction. exp2f spends more on results below 2^-126, which we can take as 0.
__device__ inline float power_of_two(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

/// A warpgroup's work on 64 queries, all in registers. Each thread has parts of two rows, and
/// shares them with three neighbouring lanes.
template <int Size>
class Consumer {
 public:
  /// `scale` includes log2(e), so that the exponentials can be powers of two.
  __device__ Consumer(const Bf16* queries, float scale) : queries_(queries), scale_(scale) {}

  /// Starts the product of the queries and a tile of keys.
  __device__ void start_scores(const Bf16* keys) {
    const auto q = book::k_major(queries_), k = book::k_major(keys);
    book::wgmma_fence();
#pragma unroll
    for (int i = 0; i < Size; i += kDepth) {
      const int box = i / kBoxColumns * kBoxColumns, column = i % kBoxColumns;
      book::wgmma(scores_, q + (box * kQueries + column), k + (box * kKeys<Size> + column), i > 0);
    }
    book::wgmma_commit();
  }

  /// Gives no weight to the keys past the first `count`, which the TMA filled with zeros.
  __device__ void keep_keys(int count) {
    book::pin(scores_);
    if (count >= kKeys<Size>) return;
#pragma unroll
    for (int i = 0; i < kScores; ++i) {
      if (book::column_of_sum(i) >= count) scores_[i] = -INFINITY;
    }
  }

  // [exponentiate]
  /// Turns finished scores into weights, and brings each row's summary up to date.
  __device__ void exponentiate() {
    book::pin(scores_);
    float top[2] = {kLowest, kLowest};
#pragma unroll
    for (int i = 0; i < kScores; ++i) top[row(i)] = fmaxf(top[row(i)], scores_[i]);
#pragma unroll
    for (int r = 0; r < 2; ++r) {
      const float largest = fmaxf(largest_[r], scale_ * over_lanes<Max>(top[r], kLanesInRow));
      shrink_[r] = power_of_two(largest_[r] - largest);
      largest_[r] = largest;
      sum_[r] *= shrink_[r];
    }
#pragma unroll
    for (int i = 0; i < kScores; ++i) {
      scores_[i] = power_of_two(fmaf(scores_[i], scale_, -largest_[row(i)]));
      sum_[row(i)] += scores_[i];
    }
  }
  // [/exponentiate]

  /// Rounds the weights into A operands, which frees the scores' registers for the next tile.
  __device__ void pack_weights() {
#pragma unroll
    for (int i = 0; i < kScores; i += 2) {
      weights_[i / 8].pairs[i / 2 % 4] = book::pack_pair<Bf16>(scores_[i], scores_[i + 1]);
    }
  }

  /// Shrinks the blend so far, and starts adding the product of the weights and a tile of values.
  __device__ void start_blend(const Bf16* values) {
#pragma unroll
    for (int i = 0; i < kBlend; ++i) blend_[i] *= shrink_[row(i)];
    pin_blend();
    const auto v = book::n_major<kKeys<Size>>(values);
    book::wgmma_fence();
#pragma unroll
    for (int key = 0; key < kKeys<Size>; key += kDepth) {
      book::wgmma(blend_, weights_[key / kDepth], v + key * kBoxColumns);
    }
    book::wgmma_commit();
  }

  /// Waits for every product that was started.
  __device__ void finish_blend() {
    book::wgmma_wait();
    pin_blend();
  }

  /// Divides by the sums, and writes the first `rows` rows of `size` columns.
  __device__ void store(Bf16* out, int rows, int size) const {
#pragma unroll
    for (int r = 0; r < 2; ++r) {
      const float factor = __frcp_rn(over_lanes<Sum>(sum_[r], kLanesInRow));
      const int query = book::row_of_sum(2 * r);
#pragma unroll
      for (int i = 2 * r; i < kBlend; i += 4) {
        const int column = book::column_of_sum(i);
        const unsigned pair = book::pack_pair<Bf16>(blend_[i] * factor, blend_[i + 1] * factor);
        if (query < rows && column < size) {
          *reinterpret_cast<unsigned*>(out + query * size + column) = pair;
        }
      }
    }
  }

 private:
  static constexpr int kScores = kKeys<Size> / 2, kBlend = Size / 2, kLanesInRow = 4;

  /// Which of the thread's two rows a register belongs to.
  __device__ static constexpr int row(int i) { return i / 2 % 2; }

  __device__ void pin_blend() {
    book::pin(blend_);
#pragma unroll
    for (int i = 0; i < kKeys<Size> / kDepth; ++i) book::pin(weights_[i]);
  }

  const Bf16* queries_;
  float scale_;
  float scores_[kScores], blend_[kBlend] = {};
  book::Fragment weights_[kKeys<Size> / kDepth];
  float largest_[2] = {kLowest, kLowest}, shrink_[2];
  float sum_[2] = {};  // Of this thread's columns only, until the end.
};
