#pragma once

#include <cstdint>

#include "kept_workspace.cuh"
#include "one_call.cuh"
#include "own_kernel.cuh"
#include "three_calls.cuh"

/// Every step returns the distance to the host, and so waits for the GPU.
struct Step {
  const char* name;
  std::int64_t (*distance)(Recordings in, Kept& kept);
};

constexpr Step kLadder[] = {{"three Thrust calls", distance_in_three_calls},
                            {"one Thrust call", distance_in_one_call},
                            {"CUB", distance_with_cub},
                            {"own kernel", distance_with_own_kernel}};
