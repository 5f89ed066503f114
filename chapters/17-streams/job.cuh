#pragma once

#include <algorithm>
#include <cstddef>

#include "book/buffer.h"
#include "book/stream.h"
#include "scramble.cuh"

/// Keys in host memory, to be scrambled where they lie.
struct Job {
  unsigned* keys;
  std::size_t n;
  int rounds;
  int chunks;

  std::size_t chunk_length() const { return (n + chunks - 1) / chunks; }
};

/// All that is slow to make, and so is made once for many jobs.
struct Workspace {
  explicit Workspace(std::size_t n) : device(n) {}

  book::DeviceBuffer<unsigned> device;
  book::Stream streams[3];
  book::Event arrived, finished;
};
