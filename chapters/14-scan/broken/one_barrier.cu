// expect: shared-race
// A block scans in shared memory, in place, with only one barrier in each round.
#include <cstdio>
#include <numeric>
#include <vector>

#include "book/buffer.h"
#include "book/compare.h"
#include "book/random.h"

constexpr int kLength = 1024;

__global__ void scan_in_place(const int* in, int* out) {
  __shared__ int sums[kLength];
  const int t = threadIdx.x;
  sums[t] = in[t];
  // [rounds]
  for (int gap = 1; gap < kLength; gap *= 2) {
    __syncthreads();
    if (t >= gap) sums[t] += sums[t - gap];  // <- here
  }
  // [/rounds]
  out[t] = sums[t];
}

int main() {
  std::vector<int> values = book::random_vector(kLength, 1, 9, 1);
  const book::DeviceBuffer<int> in(values), out(kLength);
  scan_in_place<<<1, kLength>>>(in.data(), out.data());
  std::partial_sum(values.begin(), values.end(), values.begin());
  std::printf("%zu of %d sums are wrong\n", book::compare(out.to_host(), values).wrong, kLength);
}
