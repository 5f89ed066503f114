/// @file
/// Arithmetic for sizing a grid.
#pragma once

#include <cuda_runtime.h>

#include <type_traits>

namespace book {

/// Divides and rounds up: how many groups of `group` it takes to hold `count` things.
__host__ __device__ constexpr int ceil_div(int count, int group) {
  return count / group + (count % group != 0 ? 1 : 0);
}

/// The same for a count of 64 bits, signed or not. The answer has the count's type.
template <typename Count, typename = std::enable_if_t<sizeof(Count) == 8>>
__host__ __device__ constexpr Count ceil_div(Count count, int group) {
  return count / group + (count % group != 0 ? 1 : 0);
}

}  // namespace book
