// Hopper only. Launching the pipeline, and choosing its tile and its parts from the shape.
#pragma once

#include <algorithm>

#include "fragments.cuh"
#include "pipeline.cuh"
#include "ragged.cuh"
#include "thin.cuh"
#include "vector.cuh"

/// The ideas that the early steps go without.
struct Options {
  bool by_boxes = true;  // Results leave through an Outbox.
  bool resident = true;  // A block for each multiprocessor, in place of one for each task.
};

inline int multiprocessors() {
  int device = 0, count = 0;
  book::check(cudaGetDevice(&device));
  book::check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
  return count;
}

/// Where there are too few tiles to occupy the GPU, k is cut into parts of 512 or more.
template <typename S, int Cluster>
Schedule schedule_for(Shape shape) {
  constexpr int kMostTiles = kPartBytes / (sizeof(float) * S::kRows * S::kColumns);
  Schedule schedule{};
  schedule.down = book::ceil_div(shape.m, S::kRows * Cluster);
  schedule.across = book::ceil_div(shape.n, S::kColumns);
  schedule.steps = book::ceil_div(shape.k, S::kDepth);
  const int clusters = std::min(multiprocessors(), kMostTiles) / Cluster;
  const int room = clusters / (schedule.down * schedule.across);
  schedule.parts = std::max(1, std::min(room, shape.k / 512));
  return schedule;
}

/// A rough time, in elements that the busiest block loads. Parts add a launch and their results.
template <typename S, int Cluster>
double cost(Shape shape) {
  const Schedule schedule = schedule_for<S, Cluster>(shape);
  const int waves = book::ceil_div(schedule.count(), multiprocessors() / Cluster);
  const double loads = 1.0 * waves * (S::kRows + S::kColumns) * shape.k / schedule.parts;
  if (schedule.parts == 1) return loads;
  return loads + (80'000 + schedule.parts / 6.0 * shape.m * shape.n) / S::kPieces;
}

/// Launches clusters of `blocks` blocks. They may start before the kernel ahead of them has ended.
template <typename... Arguments>
void launch_early(void (*kernel)(Arguments...), int clusters, unsigned blocks, int threads,
                  int shared_bytes, Arguments... arguments) {
  cudaLaunchAttribute attributes[2] = {};
  attributes[0].id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attributes[0].val.programmaticStreamSerializationAllowed = 1;
  attributes[1].id = cudaLaunchAttributeClusterDimension;
  attributes[1].val.clusterDim = {blocks, 1, 1};
  cudaLaunchConfig_t config{};
  config.gridDim = clusters * blocks;
  config.blockDim = threads;
  config.dynamicSmemBytes = shared_bytes;
  config.attrs = attributes;
  config.numAttrs = blocks > 1 ? 2 : 1;
  book::check(cudaLaunchKernelEx(&config, kernel, arguments...));
}

template <typename Out>
void launch_add_parts(Matrix<float> partial, int parts, Out* c) {
  const int blocks = book::ceil_div(partial.rows * partial.columns, 128);
  launch_early(add_parts<Out>, blocks, 1, 128, 0, partial, parts, c);
}

template <typename S, int Cluster, typename Source, typename Out, typename Finish>
void launch_job(void (*kernel)(Source, Job<Out, Finish>), int producers, const Source& source,
                Product<Out> product, Options options = {}, Finish finish = {}) {
  const auto [m, k, n] = product.shape;
  Job<Out, Finish> job{};
  job.schedule = schedule_for<S, Cluster>(product.shape);
  job.c = {product.c, m, n};
  job.partial = product.scratch.template take<float>(kPartBytes / sizeof(float));
  job.finish = finish;
  const int parts = job.schedule.parts;
  job.by_boxes = options.by_boxes && S::kPieces == 1 && parts == 1 && fits_boxes(job.c);
  if (job.by_boxes) {
    job.map_of_c = book::tensor_map<Out>({product.c, m, n, std::size_t(n)}, 16, kBoxWidth);
  }

  constexpr int kBytes = book::kSharedBytesFor<Shared<S, Cluster>>;
  book::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes));
  int clusters = job.schedule.count();
  if (options.resident) clusters = std::min(clusters, multiprocessors() / Cluster);
  const int threads = producers * book::kWarpgroup + kConsumerThreads<S>;
  launch_early(kernel, clusters, Cluster, threads, kBytes, source, job);
  if (parts > 1) launch_add_parts({job.partial, m, n}, parts, product.c);
}

template <typename S, int Cluster = 1, typename Out, typename Finish = AsItIs>
void launch_pipeline(Operands<typename S::Element> operands, const Product<Out>& product,
                     Options options = {}, Finish finish = {}) {
  launch_job<S, Cluster>(multiply_in_pipeline<S, Cluster, Job<Out, Finish>>, /*producers=*/1,
                         maps_for<S>(operands), product, options, finish);
}

/// Steps 4 to 6, all on the largest tile.
template <typename T, bool ByBoxes, bool Resident>
void launch_single_blocks(Product<T> product) {
  const Operands<T> operands = padded(product, fits_boxes<const T>);
  launch_pipeline<Stage<T, 128, 256>>(operands, product, {ByBoxes, Resident});
}

/// Whether multiply_ragged() is the fastest way.
template <typename T>
bool is_ragged(const Product<T>& product) {
  const auto [m, k, n] = product.shape;
  const int narrower = std::min(m, n);
  if (k <= 8 || k > 80 || narrower <= 16 || 1.0 * m * n < 1 << 18) return false;
  // With an even n the pipeline stores narrow numbers in pairs, and beats much float arithmetic.
  if (sizeof(T) == 2 && narrower > 32 && k > 16 && n % 2 == 0) return false;
  const auto [a, b] = operands_of(product);
  if (!fits_boxes(b) || !fits_boxes(Matrix<T>{product.c, m, n})) return true;
  return sizeof(T) == 2 && n <= 32 && !fits_boxes(a);
}

template <typename T>
struct Choice {
  double (*cost)(Shape);
  void (*launch)(Operands<T>, const Product<T>&, Options, AsItIs);
};

template <typename T, int Rows, int Columns, int Cluster>
constexpr Choice<T> kTileOf{cost<Stage<T, Rows, Columns>, Cluster>,
                            launch_pipeline<Stage<T, Rows, Columns>, Cluster>};

/// Step 7: the largest tile in clusters of two, unless a smaller tile suits the shape better.
template <typename T>
void launch_clusters(Product<T> product) {
  const Shape shape = product.shape;
  if (is_ragged(product)) return launch_ragged(product);
  if (is_thin<T>(shape)) return launch_thin(product, {product.c, shape.m, shape.n}, shape.k);
  // A larger vector is worth the TMA's wide loads, even in a tile that is nearly all zeros.
  if (is_vector(shape) && 1.0 * shape.m * shape.k * shape.n <= 1 << 20)
    return launch_vector(product);
  const Choice<T> best =
      std::min({kTileOf<T, 128, 256, 2>, kTileOf<T, 128, 192, 2>, kTileOf<T, 128, 128, 1>,
                kTileOf<T, 128, 64, 1>, kTileOf<T, 64, 128, 1>, kTileOf<T, 64, 64, 1>},
               [&](Choice<T> x, Choice<T> y) { return x.cost(shape) < y.cost(shape); });
  // Rows that split sectors load slowly, and a small share of a large product is cheap to copy.
  const double elements = (1.0 * shape.m + shape.n) * shape.k + 1.0 * shape.m * shape.n;
  const Operands<T> operands = padded(product, [&](Matrix<const T> matrix) {
    const bool cheap = 32.0 * matrix.size() + (1 << 21) < elements;
    return fits_boxes(matrix) && (matrix.columns % 16 == 0 || !cheap);
  });
  best.launch(operands, product, {}, {});
}
