// expect: stream-race
// The host prepares the next input in managed memory that a kernel may still be reading.
__global__ void twice(const int* in, int* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }

int main() {
  int *in, *out;
  cudaMallocManaged(&in, 128);
  cudaMalloc(&out, 256);
  for (int batch = 0; batch < 2; ++batch) {
    for (int i = 0; i < 32; ++i) in[i] = batch + i;  // <- here
    twice<<<1, 32>>>(in, out + 32 * batch);          // <- here
  }
  cudaFree(in);
  cudaFree(out);
}
