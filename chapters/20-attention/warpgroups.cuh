#pragma once

#include <algorithm>
#include <cstddef>

#include "book/check.h"
#include "book/grid.h"
#include "book/hopper.h"
#include "consumer.cuh"
#include "padding.cuh"
#include "ring.cuh"

constexpr int kConsumers = 2;

struct Maps {
  CUtensorMap queries, keys, values;
};

template <int Size>
struct Rings {
  Ring<kQueries, Size, Size <= 128 ? 2 : 1> queries[kConsumers];
  Ring<kKeys<Size>, Size, 2> keys, values;
};

/// One thing at a time. The tile that may be short, with `ragged` keys, is the first to arrive.
struct InOrder {
  template <int Size>
  __device__ static void walk(Consumer<Size>& work, Rings<Size>& rings, unsigned first,
                              unsigned end, int ragged) {
    for (unsigned turn = first; turn != end; ++turn) {
      work.start_scores(rings.keys.take(turn));
      book::wgmma_wait();
      rings.keys.release(turn);
      if (turn == first) work.keep_keys(ragged);
      work.exponentiate();
      work.pack_weights();
      work.start_blend(rings.values.take(turn));
      work.finish_blend();
      rings.values.release(turn);
    }
  }
};

/// Each block takes one task after another. A task is 64 queries of a head for each consumer.
template <int Size, typename Order>
__global__ void __launch_bounds__((kConsumers + 1) * book::kWarpgroup, 1)
    attention_warpgroups(const __grid_constant__ Maps maps, Job job, float scale) {
  if constexpr (book::kHopperCode) {
    auto& rings = book::aligned_shared<Rings<Size>>();
    const int consumers = blockDim.x / book::kWarpgroup - 1, consumer = book::warpgroup_index() - 1;
    if (threadIdx.x == 0) {
      for (auto& ring : rings.queries) ring.init(4);
      rings.keys.init(4 * consumers);
      rings.values.init(4 * consumers);
      book::fence_shared();
    }
    __syncthreads();

    const int tiles = book::ceil_div(job.length, kKeys<Size>);
    const int per_head = book::ceil_div(job.length, consumers * kQueries);
    const auto for_each_task = [&](auto run) {
      for (unsigned n = 0, task = blockIdx.x; task < job.heads * per_head; ++n, task += gridDim.x) {
        run(n, static_cast<int>(task / per_head), task % per_head * consumers * kQueries);
      }
    };
    if (consumer < 0) {
      book::shrink_registers<40>();
      if (threadIdx.x != 0) return;
      for_each_task([&](unsigned n, int head, int query) {
        for (int c = 0; c < consumers; ++c) {
          rings.queries[c].fill(n, maps.queries, head, query + c * kQueries);
        }
        for (int tile = 0; tile < tiles; ++tile) {
          const int key = (tiles - 1 - tile) * kKeys<Size>;
          rings.keys.fill(n * tiles + tile, maps.keys, head, key);
          rings.values.fill(n * tiles + tile, maps.values, head, key);
        }
      });
    } else {
      book::grow_registers<232>();
      for_each_task([&](unsigned n, int head, int query) {
        query += consumer * kQueries;
        Consumer<Size> work(rings.queries[consumer].take(n), scale);
        Order::walk(work, rings, n * tiles, (n + 1) * tiles,
                    job.length - (tiles - 1) * kKeys<Size>);
        rings.queries[consumer].release(n);
        Bf16* out = job.out + head * job.head_elements() + std::size_t(query) * job.size;
        work.store(out, job.length - query, job.size);
      });
    }
  }
}

inline int multiprocessors() {
  int device = 0, count = 0;
  book::check(cudaGetDevice(&device));
  book::check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
  return count;
}

template <int Size, typename Order>
void launch_for_size(Job job, float scale) {
  const auto map = [&](const Bf16* array, int rows) {
    const book::Matrices<Bf16> heads = {array, job.length, job.size, std::size_t(job.size),
                                        job.heads};
    return book::tensor_map(heads, rows, kBoxColumns);
  };
  const Maps maps = {map(job.queries, kQueries), map(job.keys, kKeys<Size>),
                     map(job.values, kKeys<Size>)};
  const auto tasks = [&](int consumers) {
    return job.heads * book::ceil_div(job.length, consumers * kQueries);
  };
  // A job too small to fill the GPU is spread more thinly.
  const int most = multiprocessors(), consumers = tasks(1) <= most ? 1 : kConsumers;
  const auto kernel = attention_warpgroups<Size, Order>;
  constexpr int kBytes = book::kSharedBytesFor<Rings<Size>>;
  constexpr float kLog2E = 1.44269504f;
  book::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes));
  kernel<<<std::min(tasks(consumers), most), (consumers + 1) * book::kWarpgroup, kBytes>>>(
      maps, job, scale * kLog2E);
}

template <typename Order>
void launch_warpgroups(Job job, float* scratch) {
  if (job.elements() == 0) return;
  if (job.size > kMaxHeadSize) book::fail("the head size must be at most 256");
  const auto launch = job.size <= 64    ? launch_for_size<64, Order>
                      : job.size <= 128 ? launch_for_size<128, Order>
                                        : launch_for_size<kMaxHeadSize, Order>;
  if (suits_tma(job)) return launch(job, job.scale());
  launch_padded(launch, job, reinterpret_cast<Bf16*>(scratch));
}
