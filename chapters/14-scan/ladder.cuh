#pragma once

#include "chain.cuh"
#include "compact_by_ballot.cuh"
#include "compact_by_scan.cuh"
#include "doubling.cuh"
#include "large_tiles.cuh"
#include "look_back.cuh"
#include "sums_first.cuh"

/// Writes the inclusive scan of `in` to another array. Every partial sum must fit in an int.
struct ScanStep {
  const char* name;
  void (*launch)(const int* in, int* out, int64_t n, const Scratch& scratch);
};

const ScanStep kScans[] = {{"doubling", launch_doubling},
                           {"sums first", launch_sums_first},
                           {"chain", launch_one_pass<wait_in_chain>},
                           {"look-back", launch_one_pass<look_back>},
                           {"large tiles", launch_large_tiles<1, false>},
                           {"spaced statuses", launch_large_tiles<kLineApart, false>},
                           {"prefetch", launch_large_tiles<kLineApart, true>}};

/// Packs the wanted elements at the start of another array, and writes their number to `kept`.
struct CompactStep {
  const char* name;
  void (*launch)(const int* in, int* out, int64_t n, int64_t* kept, const Scratch& scratch);
};

const CompactStep kCompactions[] = {{"flag, scan, scatter", launch_compact_by_scan},
                                    {"ballots", launch_compact_by_ballot}};
