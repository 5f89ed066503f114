// expect: stream-race
// Launching a graph does not wait for it.
__global__ void fill(int* data, int value) { data[threadIdx.x] = value; }

int main() {
  int* data;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaMallocManaged(&data, 128);
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  fill<<<1, 32, 0, stream>>>(data, 0);  // <- here
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph);
  cudaGraphLaunch(runnable, stream);
  const int result = data[5];  // <- here
  cudaFree(data);
  return result;
}
