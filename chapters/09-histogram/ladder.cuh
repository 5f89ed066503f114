#pragma once

#include <functional>
#include <vector>

#include "cap.cuh"
#include "clear.cuh"
#include "global_atomics.cuh"
#include "private_bins.cuh"
#include "wide_loads.cuh"

constexpr int kMaxLength = 1 << 30;

/// A step adds to the counts that are there, so its caller clears them first.
template <typename Value>
struct Step {
  const char* name;
  std::function<void(const Value* values, int n, unsigned* counts)> launch;
};

template <int Bins, typename Value>
std::vector<Step<Value>> ladder() {
  std::vector<Step<Value>> steps = {{"global atomics", launch_global<Bins, Value>},
                                    {"private bins", launch_private<Bins, Value>},
                                    {"16-byte loads", launch_wide<Bins, 1, Value>}};
  // 32 copies of many more bins would not fit in shared memory.
  if constexpr (Bins <= 256) steps.push_back({"a bank per thread", launch_wide<Bins, 32, Value>});
  return steps;
}
