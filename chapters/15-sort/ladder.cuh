#pragma once

#include "count_scan_scatter.cuh"
#include "few_keys.cuh"
#include "large_tiles.cuh"
#include "merge.cuh"
#include "one_sweep.cuh"
#include "regroup.cuh"

/// Writes the keys of `in`, in rising order, to another array.
struct Step {
  const char* name;
  void (*launch)(const unsigned* in, unsigned* out, unsigned n, const Scratch& scratch);
};

const Step kLadder[] = {{"merge sort", launch_merge_sort},
                        {"count, scan, scatter", launch_radix_sort<scatter>},
                        {"regrouped", launch_radix_sort<scatter_regrouped>},
                        {"one sweep", launch_one_sweep<kSmallRows>},
                        {"large tiles", launch_sort}};
