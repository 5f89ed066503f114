#pragma once

#include <algorithm>

#include "counted.cuh"
#include "divide.cuh"
#include "table.cuh"
#include "thin.cuh"
#include "walk.cuh"

inline void launch_once(Table table, Sum* slots, float* averages) {
  const auto [shorter, longer] = std::minmax(table.rows, table.columns);
  // Tiles are at least 32 each way, so only past this could a sum have too many parts to count.
  if (shorter > 32 * kMostParts) return launch_walk(table, slots, averages);
  if (table.rows <= kThin || table.columns < kThin) {  // Rows of 16 would make bank conflicts.
    launch_thin(table, {slots, averages});
  } else {
    launch_fitting_tiles(table, CountedTotals{slots, averages});
  }
  if (longer >= kTooLongToCount) {  // Divide just the long sums, as if they were a table's rows.
    const int first = longer == table.rows ? table.rows : 0;
    divide<<<shorter, 1>>>({nullptr, shorter, longer}, slots + first, averages + first);
  }
}
