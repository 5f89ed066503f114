#pragma once

#include "book/check.h"
#include "book/grid.h"
#include "head_start.cuh"
#include "interior.cuh"

template <int (*EscapeTime)(Point c, int limit, Point z)>
void launch_faster(int* steps, View view) {
  if (view.width == 0 || view.height == 0) return;
  // Blocks of 8 x 32 give each warp a compact patch. Lower and wider ones fit a low picture better.
  const int down = book::ceil_div(view.height, book::ceil_div(view.height, 32));
  const dim3 block(256 / down, down);
  const dim3 grid(book::ceil_div(view.width, block.x), book::ceil_div(view.height, block.y));
  draw_skipping_interior<EscapeTime><<<grid, block>>>(steps, view);
  book::check(cudaGetLastError());
}

struct FasterStep {
  const char* name;
  void (*launch)(int* steps, View view);
};

/// The ladder, for the program, the tests and the benchmark. Each step includes the ones before it.
constexpr FasterStep kFasterSteps[] = {
    {"interior test", launch_faster<escape_time>},
    {"batches", launch_faster<escape_in_batches>},
    {"cycles", launch_faster<escape_watching_for_cycles>},
    {"head start", launch_faster<escape_with_head_start>},
};
