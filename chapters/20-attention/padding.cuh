// The TMA needs every row to start on a multiple of 16 bytes. Other jobs run on a copy.
#pragma once

#include <cstddef>
#include <cstdint>

#include "job.cuh"

constexpr int kRowsInFlight = 8;

/// Copies rows, cutting them short or adding zeros. A block has a thread for each column of `to`.
__global__ void resize_rows(const Bf16* from, int from_size, Bf16* to, std::size_t rows) {
  const std::size_t first = std::size_t{blockIdx.x} * kRowsInFlight;
  const int column = threadIdx.x, to_size = blockDim.x;
  const int count = rows - first < kRowsInFlight ? static_cast<int>(rows - first) : kRowsInFlight;
  from += first * from_size;
  to += first * to_size;
  Bf16 cells[kRowsInFlight] = {};
#pragma unroll
  for (int r = 0; r < kRowsInFlight; ++r) {
    if (r < count && column < from_size) cells[r] = from[r * from_size + column];
  }
#pragma unroll
  for (int r = 0; r < kRowsInFlight; ++r) {
    if (r < count) to[r * to_size + column] = cells[r];
  }
}

inline bool suits_tma(const Job& job) {
  const auto aligned = [](const Bf16* p) { return reinterpret_cast<std::uintptr_t>(p) % 16 == 0; };
  return job.size == job.padded_size() && aligned(job.queries) && aligned(job.keys) &&
         aligned(job.values) && aligned(job.out);
}

/// Calls `launch` on a padded copy of the job in `scratch`, and copies the result back.
inline void launch_padded(void (*launch)(Job, float scale), Job job, Bf16* scratch) {
  const int size = job.padded_size();
  const std::size_t rows = std::size_t(job.heads) * job.length, n = rows * size;
  const auto blocks = static_cast<unsigned>((rows - 1) / kRowsInFlight + 1);
  Bf16 *queries = scratch, *keys = queries + n, *values = keys + n, *out = values + n;
  resize_rows<<<blocks, size>>>(job.queries, job.size, queries, rows);
  resize_rows<<<blocks, size>>>(job.keys, job.size, keys, rows);
  resize_rows<<<blocks, size>>>(job.values, job.size, values, rows);
  // The zeros add nothing to a score, so the scale must stay that of the true size.
  launch({queries, keys, values, out, job.heads, job.length, size}, job.scale());
  resize_rows<<<blocks, job.size>>>(out, size, job.out, rows);
}
