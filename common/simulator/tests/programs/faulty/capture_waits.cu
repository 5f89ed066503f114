// expect: bad-launch
// The host waits for a kernel that has only been recorded.
__global__ void fill(int* data, int value) { data[threadIdx.x] = value; }

int main() {
  int* data;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaMalloc(&data, 256);
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);  // <- here
  fill<<<1, 32, 0, stream>>>(data, 1);
  cudaStreamSynchronize(stream);  // <- here
  fill<<<1, 32, 0, stream>>>(data, 2);
  cudaStreamEndCapture(stream, &graph);
  cudaFree(data);
}
