#pragma once

#include "even_shares.cuh"
#include "hot_columns.cuh"
#include "plain.cuh"
#include "scratch.cuh"
#include "search.cuh"
#include "warp_rows.cuh"

struct Step {
  const char* name;
  void (*launch)(Csr a, const float* x, float* y, const Scratch& scratch);
};

constexpr Step kLadder[] = {{"thread per row", [](Csr a, const float* x, float* y,
                                                  const Scratch&) { launch_plain(a, x, y); }},
                            {"warp per row", [](Csr a, const float* x, float* y,
                                                const Scratch&) { launch_by_warps(a, x, y); }},
                            {"even shares",
                             [](Csr a, const float* x, float* y, const Scratch& scratch) {
                               launch_even_shares(a, x, y, scratch.first_row());
                             }},
                            {"hot columns", launch_hot_columns}};

struct Search {
  const char* name;
  void (*run)(Csr graph, int source, int* distance, const Frontiers& frontiers);
};

constexpr Search kSearches[] = {{"search by threads", search<1>},
                                {"search by warps", search<kLanes>}};
