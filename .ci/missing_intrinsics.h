// For clang-tidy: what nvcc declares and clang's CUDA headers lack.
#pragma once

template <typename T>
__device__ void __stwb(T* address, T value);
