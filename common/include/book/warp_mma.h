/// @file
/// The instructions behind wmma, for code that must know which thread holds which element. They
/// need compute capability 8.0, and do not run on the simulator.
#pragma once

#include "book/hopper_mma.h"

namespace book {

/// A warp loads a 16x16 square of 16-bit elements from shared memory, as the A of mma(). Each lane
/// gives the address of row `lane % 16`, from column `lane / 16 * 8`.
__device__ inline Fragment load_a(const void* address) {
  Fragment a;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(a.pairs[0]), "=r"(a.pairs[1]), "=r"(a.pairs[2]), "=r"(a.pairs[3])
               : "r"(shared_address(address))
               : "memory");
  return a;
}

/// The same for a row-major B, whose pairs run down its columns.
__device__ inline Fragment load_b(const void* address) {
  Fragment b;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(b.pairs[0]), "=r"(b.pairs[1]), "=r"(b.pairs[2]), "=r"(b.pairs[3])
               : "r"(shared_address(address))
               : "memory");
  return b;
}

/// @cond INTERNAL
#define BOOK_MMA(TYPE)                                                                       \
  asm("mma.sync.aligned.m16n8k16.row.col.f32." TYPE "." TYPE                                 \
      ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                 \
      : BOOK_FOUR(2 * i)                                                                     \
      : "r"(a.pairs[0]), "r"(a.pairs[1]), "r"(a.pairs[2]), "r"(a.pairs[3]), "r"(b.pairs[i]), \
        "r"(b.pairs[i + 1]))
/// @endcond

/// A warp adds the product of two squares of `__half` or `__nv_bfloat16` to `sums`, which lie as
/// a warp's do after wgmma(): see row_of_sum() and column_of_sum().
template <typename Element>
__device__ void mma(float (&sums)[8], const Fragment& a, const Fragment& b) {
#pragma unroll
  for (int i = 0; i < 4; i += 2) {
    if constexpr (std::is_same_v<Element, __half>) {
      BOOK_MMA("f16");
    } else {
      BOOK_MMA("bf16");
    }
  }
}

}  // namespace book
