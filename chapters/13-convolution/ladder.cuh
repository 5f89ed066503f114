#pragma once

#include <vector>

#include "by_shape.cuh"
#include "column.cuh"
#include "constant.cuh"
#include "halo.cuh"
#include "plain.cuh"
#include "sheared.cuh"

struct Step {
  const char* name;
  void (*launch)(const float* in, float* out, Size size, const Filter& filter);
};

/// The steps for one radius. Each radius is compiled apart, so this counts down to the one wanted.
template <int Radius = kMaxRadius>
std::vector<Step> ladder(int radius) {
  if constexpr (Radius > 1) {
    if (radius < Radius) return ladder<Radius - 1>(radius);
  }
  return {
      {"thread per pixel", launch_plain<Radius>},  {"constant weights", launch_constant<Radius>},
      {"halo tile", launch_with_halo<Radius>},     {"columns", launch_columns<Radius>},
      {"patches", launch_patches<Radius>},         {"sheared patches", launch_sheared<Radius>},
      {"chosen by shape", launch_by_shape<Radius>}};
}
