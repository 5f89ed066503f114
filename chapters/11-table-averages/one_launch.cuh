#pragma once

#include <algorithm>
#include <cstdint>

#include "table.cuh"
#include "walk.cuh"

/// One direction's averages, and the slots in which blocks gather the sums for them.
struct CountedTotals {
  Sum* slots;
  float* averages;
  int length;      // Scores in each sum.
  int parts;       // Blocks that bring a part of each sum.
  int count_bits;  // A slot counts arrivals in these low bits, and keeps the sum above them.

  /// Adds a part of sum `i`. The last block to arrive writes the average and clears the slot.
  __device__ void add(int i, Sum part) const {
    if (parts > 1) {
      const Sum one = Sum{1} << count_bits;
      const Sum before = atomic_add(&slots[i], part * one + 1);
      if ((before & (one - 1)) != parts - 1) return;
      // Unlike atomicExch, atomicAnd has a form that sends nothing back, and is not waited for.
      atomicAnd(reinterpret_cast<unsigned long long*>(&slots[i]), 0ULL);
      part += before >> count_bits;
    }
    averages[i] = average(part, length);
  }
};

/// How many of a slot's 64 bits, up to 15, the sum of `length` ints can never need.
inline int spare_bits(int length) {
  int bits = 15;
  while ((std::int64_t{length} << bits) >= (std::int64_t{1} << 32)) --bits;
  return bits;
}

/// A walk with no more parts to a sum than its slot can count.
template <typename Tile>
Walk plan_counted_walk(Table table) {
  return plan_walk<Tile>(table, 1 << spare_bits(std::max(table.rows, table.columns)));
}

inline void launch_once(Table table, Sum* slots, float* averages) {
  const int row_bits = spare_bits(table.columns), column_bits = spare_bits(table.rows);
  with_fitting_tile(table, [&](auto shape) {
    using Tile = typename decltype(shape)::Type;
    const Walk walk = plan_counted_walk<Tile>(table);
    walk_tiles<Tile, CountedTotals><<<dim3(walk.across, walk.down), Tile::kThreads>>>(
        table, walk, {slots, averages, table.columns, walk.across, row_bits},
        {slots + table.rows, averages + table.rows, table.rows, walk.down, column_bits});
  });
}
