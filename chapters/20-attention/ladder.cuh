#pragma once

#include <vector>

#include "book/hopper.h"
#include "fused.cuh"
#include "online.cuh"
#include "registers.cuh"
#include "three_passes.cuh"
#include "unfused.cuh"

#ifndef CUDA_SIMULATOR
#include "cluster.cuh"
#include "launch.cuh"
#include "overlap.cuh"
#endif

constexpr int kMaxColumns = 1 << 30;  // Places within a row are ints.

struct SoftmaxStep {
  const char* name;
  void (*launch)(const float* in, float* out, int rows, int columns, Summary* scratch);
};

struct AttentionStep {
  const char* name;
  void (*launch)(Job job, float* scratch);
};

/// The steps that can run here.
inline std::vector<SoftmaxStep> softmax_ladder() {
  std::vector<SoftmaxStep> steps = {{"three passes", launch_three_passes},
                                    {"online", launch_online},
                                    {"registers", launch_registers}};
#ifndef CUDA_SIMULATOR
  if (book::why_no_hopper() == nullptr) steps.push_back({"cluster", launch_cluster});
#endif
  return steps;
}

/// Likewise.
inline std::vector<AttentionStep> attention_ladder() {
  std::vector<AttentionStep> steps = {{"three kernels", launch_unfused}, {"fused", launch_fused}};
#ifndef CUDA_SIMULATOR
  if (book::why_no_hopper() == nullptr) {
    steps.push_back({"warpgroups", launch_warpgroups<InOrder>});
    steps.push_back({"overlap", launch_warpgroups<Overlapped>});
  }
#endif
  return steps;
}
