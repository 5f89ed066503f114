// expect: clean
// Two pinned buffers in one page feed a stream, and each is refilled once its event has passed.
#include <cstdio>

#include "book/schedule.h"

__global__ void add(const int* chunk, int* totals) { totals[threadIdx.x] += chunk[threadIdx.x]; }

int main() {
  int *staging, *chunks, *totals;
  cudaStream_t copies, kernels;
  cudaEvent_t copied[2];
  cudaMallocHost(&staging, 2 * 128);
  cudaMalloc(&chunks, 6 * 128);
  cudaMallocManaged(&totals, 128);
  cudaStreamCreate(&copies);
  cudaStreamCreate(&kernels);
  for (cudaEvent_t& event : copied) cudaEventCreate(&event);
  cudaMemset(totals, 0, 128);
  book::start_schedule();
  for (int k = 0; k < 6; ++k) {
    int* buffer = staging + 32 * (k % 2);
    cudaEventSynchronize(copied[k % 2]);  // At first it has not been recorded, which is no error.
    for (int i = 0; i < 32; ++i) buffer[i] = k;
    cudaMemcpyAsync(chunks + 32 * k, buffer, 128, cudaMemcpyHostToDevice, copies);
    cudaEventRecord(copied[k % 2], copies);
    cudaStreamWaitEvent(kernels, copied[k % 2]);
    add<<<1, 32, 0, kernels>>>(chunks + 32 * k, totals);
  }
  // The first kernel may run beside every copy but its own. The host has waited for four copies.
  const std::vector<book::Piece> pieces = book::schedule();
  bool ok = pieces.size() == 12 && pieces[0].kind == book::Piece::kCopyIn &&
            pieces[0].bytes == 128 && !pieces[0].pageable && pieces[0].beside.empty() &&
            pieces[1].beside == std::vector<std::size_t>{2, 4, 6, 8, 10} && !pieces[6].pending &&
            pieces[8].pending;
  cudaStreamSynchronize(kernels);
  ok = ok && totals[31] == 15;
  cudaFreeHost(staging);
  cudaFree(chunks);
  cudaFree(totals);
  std::puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
