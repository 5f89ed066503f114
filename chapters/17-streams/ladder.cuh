#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "book/compare.h"
#include "chunks.cuh"
#include "direct.cuh"
#include "stages.cuh"
#include "whole.cuh"

constexpr int kRounds = 400;  // On an H100, the kernel then takes over half as long as a copy.

struct Step {
  const char* name;
  bool pinned;
  void (*run)(const Job& job, const Workspace& space);
};

inline constexpr Step kLadder[] = {{"pageable", false, scramble_whole},
                                   {"pinned", true, scramble_whole},
                                   {"chunks in streams", true, scramble_in_chunks},
                                   {"a stream per stage", true, scramble_in_stages},
                                   {"direct access", true, scramble_directly}};

/// Few chunks leave engines idle at both ends, and many cost calls. The divisor suits an H100.
inline int chunks_for(std::size_t n) { return 1 + static_cast<int>(std::sqrt(1.0 * n) / 160); }

/// Checks a job's keys against those that it began with. The CPU is too slow to check them all, so
/// past 10,000 it takes an even sample that ends with the last.
inline book::Comparison check_sample(const Job& job, const std::vector<unsigned>& before) {
  const std::size_t stride = job.n / 10'001 + 1;
  std::vector<unsigned> got, expected;
  for (std::size_t i = (job.n + stride - 1) % stride; i < job.n; i += stride) {
    got.push_back(job.keys[i]);
    expected.push_back(scrambled(before[i], job.rounds));
  }
  return book::compare(got, expected);
}
