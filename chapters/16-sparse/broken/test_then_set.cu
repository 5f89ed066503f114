// expect: global-race
// A level of the search that tests a vertex and marks it in two steps. Several threads can pass the
// test before any of them marks it.
#include <cstdio>
#include <vector>

#include "book/buffer.h"

constexpr int kFrontier = 256, kTargets = 4, kUnreached = -1;

// Each thread stands for a vertex of the frontier, and all of them lead to the same four vertices.
__global__ void advance(int* distance, int level, int* next, int* next_size) {
  for (int neighbour = 0; neighbour < kTargets; ++neighbour) {
    // [claim]
    if (distance[neighbour] == kUnreached) {  // <- here
      distance[neighbour] = level;            // <- here
      next[atomicAdd(next_size, 1)] = neighbour;
    }
    // [/claim]
  }
}

int main() {
  const book::DeviceBuffer<int> distance(std::vector<int>(kTargets, kUnreached));
  const book::DeviceBuffer<int> next(kFrontier * kTargets), next_size(std::vector<int>{0});
  advance<<<1, kFrontier>>>(distance.data(), 1, next.data(), next_size.data());
  std::printf("%d new vertices made a frontier of %d\n", kTargets, next_size.to_host()[0]);
}
