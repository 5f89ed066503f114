// expect: bad-launch
// A captured step allocates its own scratch space.
__global__ void fill(int* data, int value) { data[threadIdx.x] = value; }

int main() {
  int* data;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaMalloc(&data, 256);
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);  // <- here
  int* scratch;
  cudaMalloc(&scratch, 256);  // <- here
  fill<<<1, 32, 0, stream>>>(scratch, 1);
  cudaStreamEndCapture(stream, &graph);
  cudaFree(data);
}
