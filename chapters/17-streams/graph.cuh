#pragma once

#include "scramble.cuh"

/// The same work as one launch of all the rounds, as if each round needed the last to have ended.
inline void launch_each_round(unsigned* keys, std::size_t n, int rounds, cudaStream_t stream) {
  for (int round = 0; round < rounds; ++round) launch_scramble(keys, n, 1, stream);
}

/// Runs nothing. Start the result with cudaGraphLaunch, and release it with cudaGraphExecDestroy.
inline cudaGraphExec_t capture_rounds(unsigned* keys, std::size_t n, int rounds,
                                      cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  book::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  launch_each_round(keys, n, rounds, stream);
  book::check(cudaStreamEndCapture(stream, &graph));

  cudaGraphExec_t replay = nullptr;
  book::check(cudaGraphInstantiate(&replay, graph, 0));
  book::check(cudaGraphDestroy(graph));
  return replay;
}
