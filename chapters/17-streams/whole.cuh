#pragma once

#include "job.cuh"

inline void scramble_whole(const Job& job, const Workspace& space) {
  unsigned* device = space.device.data();
  const std::size_t bytes = job.n * sizeof(unsigned);
  book::check(cudaMemcpy(device, job.keys, bytes, cudaMemcpyHostToDevice));
  launch_scramble(device, job.n, job.rounds, nullptr);
  book::check(cudaMemcpy(job.keys, device, bytes, cudaMemcpyDeviceToHost));
}
