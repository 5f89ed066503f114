#pragma once

#include "scratch.cuh"

/// One round: each element adds the one `gap` places before it.
__global__ void add_from_behind(const int* in, int* out, int64_t n, int64_t gap) {
  const int64_t i = element_in(blockIdx.x);
  if (i < n) out[i] = in[i] + (i >= gap ? in[i - gap] : 0);
}

inline void launch_doubling(const int* in, int* out, int64_t n, const Scratch& scratch) {
  if (n == 0) return;
  int rounds = 1;
  while (int64_t{1} << rounds < n) ++rounds;
  for (int64_t gap = 1; rounds > 0; --rounds, gap *= 2) {
    int* to = rounds % 2 == 1 ? out : scratch.spare();  // By turns, so as to end in `out`.
    add_from_behind<<<tiles_for(n, kBlockSize), kBlockSize>>>(in, to, n, gap);
    in = to;
  }
}
