// expect: bad-launch
// A second stream forks from the capture, which does not wait for it at the end.
__global__ void fill(int* data, int value) { data[threadIdx.x] = value; }

int main() {
  int* data;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaMalloc(&data, 256);
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);  // <- here
  cudaStream_t branch;
  cudaEvent_t fork;
  cudaStreamCreate(&branch);
  cudaEventCreate(&fork);
  cudaEventRecord(fork, stream);
  cudaStreamWaitEvent(branch, fork);
  fill<<<1, 32, 0, stream>>>(data, 1);
  fill<<<1, 32, 0, branch>>>(data + 32, 2);  // <- here
  cudaStreamEndCapture(stream, &graph);
  cudaFree(data);
}
