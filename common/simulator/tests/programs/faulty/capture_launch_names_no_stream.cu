// expect: bad-launch
// A launch goes to the default stream, and not to the one being captured.
__global__ void fill(int* data, int value) { data[threadIdx.x] = value; }

int main() {
  int* data;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaMalloc(&data, 256);
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);  // <- here
  fill<<<1, 32>>>(data, 1);                                     // <- here
  cudaStreamEndCapture(stream, &graph);
  cudaFree(data);
}
