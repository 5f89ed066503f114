/// @file
/// Starting cuBLAS and checking its calls. It needs a GPU, and the program must link the library.
#pragma once

#include <cublas_v2.h>

#include <string>

#include "book/buffer.h"

namespace book {

/// Ends the program if a cuBLAS call failed.
inline void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  fail(std::string("cuBLAS failed: ") + cublasGetStatusString(status));
}

/// Owns a cuBLAS handle, whose calls go to this thread's default stream.
class Cublas {
 public:
  Cublas() {
    check(cublasCreate(&handle_));
    check(cublasSetStream(handle_, cudaStreamPerThread));
    // With a workspace of its own, cuBLAS allocates nothing inside a timed graph.
    check(cublasSetWorkspace(handle_, workspace_.data(), workspace_.bytes()));
  }
  ~Cublas() { cublasDestroy(handle_); }

  cublasHandle_t handle() const { return handle_; }  ///< The first argument of every call.

 private:
  cublasHandle_t handle_ = nullptr;
  DeviceBuffer<char> workspace_{32 << 20};
};

}  // namespace book
