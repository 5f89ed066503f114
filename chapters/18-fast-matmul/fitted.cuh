#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "add_parts.cuh"
#include "async_copies.cuh"
#include "book/buffer.h"
#include "without_tiles.cuh"

/// What the last step keeps from one product to the next.
struct Workspace {
  Workspace() : multiprocessors(book::device_properties().multiProcessorCount), parts(1 << 23) {}

  int multiprocessors;
  book::DeviceBuffer<float> parts;  // Room for the partial Cs of a split product.
};

/// One way to compute a product: a kernel, and how many steps of k each of its blocks takes.
struct Plan {
  void (*launch)(const float* a, const float* b, float* c, Shape shape, int part);
  int rows, columns, part;
  double cost;
};

/// The steps of k in a part, for about as many parts as `wanted` and the workspace allow.
inline int part_for(Shape shape, int wanted, int depth, const Workspace& workspace) {
  const auto room = static_cast<int>(workspace.parts.size() / shape.m / shape.n);
  const int slices = book::ceil_div(shape.k, depth), parts = std::max(1, std::min(wanted, room));
  return parts == 1 ? shape.k : book::ceil_div(slices, parts) * depth;
}

/// The time that the busiest multiprocessor takes, counted in multiply-adds.
template <typename T>
double cost_of(Shape shape, int part, int multiprocessors) {
  constexpr double kPerFloatOfA = 24, kPerFloatOfB = 12, kSecondLaunch = 5e5, kPerPartial = 0.5;
  constexpr int kStepsToStart = 16, kWarps = T::kThreads / 32;
  const double parts = book::ceil_div(shape.k, part);
  const double blocks = std::ceil(T::tiles(shape) * parts / multiprocessors);
  // Four warps run at a time, so fewer take just as long, and with few some waiting goes unhidden.
  const double warps = std::max(blocks * kWarps, 4.0) + 0.5;
  const double step = T::kRows * T::kColumns + kPerFloatOfA * T::kRows + kPerFloatOfB * T::kColumns;
  const int steps = book::ceil_div(part, T::kDepth) * T::kDepth + kStepsToStart;
  const double cost = warps * step / kWarps * steps;
  return parts == 1 ? cost : cost + kSecondLaunch + kPerPartial * parts * shape.m * shape.n;
}

/// Tries one tiling with k whole, and split to give each multiprocessor up to 1, 2, 3 or 4 blocks.
template <typename T>
void consider(Plan& best, Shape shape, const Workspace& workspace) {
  for (int blocks = 0; blocks <= 4; ++blocks) {
    const int wanted = blocks * workspace.multiprocessors / T::tiles(shape);
    const int part = part_for(shape, wanted, T::kDepth, workspace);
    const double cost = cost_of<T>(shape, part, workspace.multiprocessors);
    if (cost < best.cost) best = {launch_parts<T>, T::kRows, T::kColumns, part, cost};
  }
}

// [tilings]
using MediumTiling = Tiling<64, 64, 16, 8, 4, 3>;
using SmallTiling = Tiling<32, 32, 32, 4, 4, 2>;
using FlatTiling = Tiling<16, 128, 16, 4, 4, 4>;
using NarrowTiling = Tiling<64, 16, 32, 4, 4, 2>;
// [/tilings]

inline Plan plan_for(Shape shape, const Workspace& workspace) {
  if (too_thin_for_tiles(shape)) {
    const int warps = 32 * workspace.multiprocessors;
    const int wanted = shape.k <= 1024 ? 1 : std::min(warps / (shape.m * shape.n), shape.k / 256);
    return {launch_untiled, 1, 1, part_for(shape, wanted, 32, workspace), 0};
  }
  Plan best{nullptr, 0, 0, 0, HUGE_VAL};
  // With few terms the time goes into storing C, where flat tiles win unless they fit badly.
  const bool deep = shape.k > 8, half_empty = shape.n < 512 && (shape.n - 1) % 128 < 64;
  if (deep) consider<LargeTiling>(best, shape, workspace);
  if (deep || half_empty) consider<MediumTiling>(best, shape, workspace);
  if (deep) consider<SmallTiling>(best, shape, workspace);
  consider<FlatTiling>(best, shape, workspace);
  consider<NarrowTiling>(best, shape, workspace);
  return best;
}

inline void launch_plan(const Plan& plan, const float* a, const float* b, float* c, Shape shape,
                        const Workspace& workspace) {
  const int parts = book::ceil_div(shape.k, plan.part);
  plan.launch(a, b, parts == 1 ? c : workspace.parts.data(), shape, plan.part);
  if (parts > 1) launch_add_parts(workspace.parts.data(), c, shape.m * shape.n, parts);
}

inline void launch_fitted(const float* a, const float* b, float* c, Shape shape,
                          const Workspace& workspace) {
  if (!settle_if_empty(c, shape))
    launch_plan(plan_for(shape, workspace), a, b, c, shape, workspace);
}
