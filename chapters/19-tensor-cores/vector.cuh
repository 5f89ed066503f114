// Where C is one row or one column, nothing is used twice, and several threads sum each element.
#pragma once

#include <algorithm>

#include "repack.cuh"

/// `threadIdx.x` runs along the rows of the larger operand: along k if C is a `Column`, and along
/// C if it is a row. The number of threads along k is a power of two.
template <typename T, bool Column>
__global__ void multiply_vector(Operands<T> operands, Matrix<T> c) {
  __shared__ float sums[1024];
  const auto [a, b] = operands;
  const int parts = Column ? blockDim.x : blockDim.y, part = Column ? threadIdx.x : threadIdx.y;
  const int element =
      Column ? blockIdx.x * blockDim.y + threadIdx.y : blockIdx.x * blockDim.x + threadIdx.x;
  const int end = element < c.size() ? a.columns : 0;

  float sum = 0;
#pragma unroll 8
  for (int i = part; i < end; i += parts) {
    const float from_a = *a.at(Column ? element : 0, i);
    sum += from_a * float(Column ? b.data[i] : *b.at(i, element));
  }
  float* mine = &sums[threadIdx.y * blockDim.x + threadIdx.x];
  for (int gap = parts / 2; gap > 0; gap /= 2) {
    if (gap <= part && part < 2 * gap) *mine = sum;
    __syncthreads();
    if (part < gap) sum += mine[Column ? gap : gap * blockDim.x];
  }
  if (part == 0 && end > 0) c.data[element] = T(sum);
}

/// The first power of two from `least` that reaches `wanted`, or else `most`.
inline int power_of_two(int wanted, int least, int most) {
  while (least < std::min(wanted, most)) least *= 2;
  return least;
}

/// Whether C is a vector, and long enough to keep the GPU busy with k whole.
inline bool is_vector(Shape shape) {
  return std::min(shape.m, shape.n) == 1 && shape.k / 4 <= std::max({shape.m, shape.n, 2048});
}

template <typename T>
void launch_vector(const Product<T>& product) {
  const auto [m, k, n] = product.shape;
  const Matrix<T> c{product.c, m, n};
  if (n == 1) {
    const int parts = power_of_two(k / 16, 4, 256);
    const dim3 block(parts, 256 / parts);
    multiply_vector<T, true><<<book::ceil_div(m, block.y), block>>>(operands_of(product), c);
  } else {
    const int width = power_of_two(n / 128, 8, 32);
    const dim3 block(width, power_of_two(k / 16, 8, 1024 / width));
    multiply_vector<T, false><<<book::ceil_div(n, width), block>>>(operands_of(product), c);
  }
}
