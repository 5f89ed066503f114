#pragma once

#include <functional>

#include "atomics.cuh"
#include "grid_stride.cuh"
#include "groups.cuh"
#include "mailboxes.cuh"
#include "one_launch.cuh"
#include "shuffles.cuh"
#include "tree.cuh"
#include "wide_loads.cuh"

constexpr int kMaxLength = 1 << 30;

struct Step {
  const char* name;
  std::function<void(const float* in, int n, Scratch scratch, float* sum)> launch;
};

const Step kLadder[] = {{"atomic per element", launch_atomics},
                        {"shared tree", launch_passes<sum_with_tree>},
                        {"shuffles", launch_passes<sum_with_shuffles>},
                        {"cooperative groups", launch_passes<sum_with_groups>},
                        {"grid-stride", launch_grid_stride},
                        {"one launch", launch_once},
                        {"16-byte loads", launch_wide_loads},
                        {"mailboxes", launch_mailboxes}};
