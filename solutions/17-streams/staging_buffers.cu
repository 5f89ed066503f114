// Exercise 17.3: Two staging buffers
//
// `upload` reads a long file into device memory, a chunk at a time, through a small pinned array.
// It fills that array again while the last copy may still be reading it. Mend that, but do not
// leave the host idle: whenever it calls `read_chunk`, after the first time, the copy of the chunk
// before must be free to be still under way. `staging` has room for two chunks.
#include "book/stream.h"

constexpr int kChunk = 1024;

// `read_chunk(k, into)` is slow host code that writes the `kChunk` values of chunk k.
// `device` has room for all the chunks. When this returns, the caller frees `staging`.
void upload(void (*read_chunk)(int k, int* into), int chunks, int* staging, int* device) {
  const book::Stream stream;
  const book::Event copied[2];
  for (int k = 0; k < chunks; ++k) {
    int* buffer = staging + k % 2 * kChunk;
    cudaEventSynchronize(copied[k % 2]);  // Returns at once if it has never been recorded.
    read_chunk(k, buffer);
    cudaMemcpyAsync(device + k * kChunk, buffer, kChunk * sizeof(int), cudaMemcpyDefault, stream);
    cudaEventRecord(copied[k % 2], stream);
  }
  cudaStreamSynchronize(stream);
}
