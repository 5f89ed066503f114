// expect: shared-race
// Each thread waits for its own copy, and then reads a cell that another thread asked for.
#include <cuda_pipeline.h>

#include <cstdio>
#include <vector>

#include "book/buffer.h"
#include "book/compare.h"
#include "book/random.h"

constexpr int kCells = 256;

__global__ void reverse(const float* in, float* out) {
  __shared__ float cells[kCells];
  const int i = threadIdx.x;
  // [race]
  __pipeline_memcpy_async(&cells[i], &in[i], sizeof(float));  // <- here
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[i] = cells[kCells - 1 - i];  // <- here
  // [/race]
}

int main() {
  const std::vector<float> input = book::random_vector<float>(kCells, -1, 1, 1);
  const std::vector<float> expected(input.rbegin(), input.rend());
  const book::DeviceBuffer<float> in(input), out(kCells);
  reverse<<<1, kCells>>>(in.data(), out.data());
  std::printf("%zu of %d are wrong\n", book::compare(out.to_host(), expected).wrong, kCells);
}
