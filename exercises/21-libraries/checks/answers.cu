#include <cstdint>
#include <vector>

#include "book/buffer.h"
#include "derive.h"

// The simulator lacks Thrust. These kernels make the accesses that its calls must.
namespace {

__global__ void subtract(const int* a, const int* b, std::int64_t* terms) {
  terms[threadIdx.x] = a[threadIdx.x] - b[threadIdx.x];
}

__global__ void square(std::int64_t* terms) { terms[threadIdx.x] *= terms[threadIdx.x]; }

__global__ void add(const std::int64_t* terms, unsigned long long* total) {
  atomicAdd(total, static_cast<unsigned long long>(terms[threadIdx.x]));
}

__global__ void fused(const int* a, const int* b, unsigned long long* total) {
  const std::int64_t difference = a[threadIdx.x] - b[threadIdx.x];
  atomicAdd(total, static_cast<unsigned long long>(difference * difference));
}

template <typename Launch>
double bytes_moved(Launch launch) {
  const book::Counts counts = book::counts_of(launch);
  return static_cast<double>(counts.global_loads.bytes + counts.global_stores.bytes);
}

}  // namespace

int main() {
  constexpr int n = 256;
  const book::DeviceBuffer<int> a(std::vector<int>(n, 3)), b(std::vector<int>(n, 1));
  const book::DeviceBuffer<std::int64_t> terms(n);
  const book::DeviceBuffer<unsigned long long> total(std::vector<unsigned long long>{0});
  const double apart = bytes_moved([&] {
    subtract<<<1, n>>>(a.data(), b.data(), terms.data());
    square<<<1, n>>>(terms.data());
    add<<<1, n>>>(terms.data(), total.data());
  });
  const double together = bytes_moved([&] { fused<<<1, n>>>(a.data(), b.data(), total.data()); });
  book::derive("Bytes for each sample", apart / together);
}
