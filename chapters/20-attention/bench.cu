// Times both ladders. peers.py adds PyTorch's kernels.
#include <chrono>
#include <cstddef>
#include <string>
#include <thread>
#include <vector>

#include "book/bench.h"
#include "book/floor.h"
#include "cpu.cuh"
#include "inputs.cuh"
#include "ladder.cuh"

namespace {

// Most cases time only the two ends of a ladder.
enum class Steps { kAll, kEnds };

template <typename Step>
std::vector<Step> choose(Steps steps, const std::vector<Step>& ladder) {
  return steps == Steps::kAll ? ladder : std::vector<Step>{ladder.front(), ladder.back()};
}

template <typename T>
void fill_copies(const book::Rotation<T>& array, float range, int seed) {
  for (int copy = 0; copy < array.copies(); ++copy) {
    fill_random(array[copy], array.bytes() / sizeof(T), range, seed);
  }
}

/// Checks a step's result on copy 0, and then times it.
template <typename T, typename Call, typename Examine>
void add_step(book::Record& record, const char* name, bool plain, const book::Rotation<T>& out,
              Call call, Examine examine) {
  book::check(cudaMemset(out[0], book::kPoison, out.bytes()));
  call(0);
  book::check(cudaGetLastError());
  const Evidence evidence = examine();
  record.require_right(name, evidence.compare());
  record.add(name, plain ? "plain" : "book", book::time_calls(out.copies(), call),
             {{"error", evidence.relative_error()}});
}

void time_softmax(book::Record& record, int rows, int columns, Steps steps = Steps::kEnds) {
  const std::string name = "softmax " + std::to_string(rows) + "x" + std::to_string(columns);
  const std::size_t n = std::size_t(rows) * columns;
  const int copies = book::copies_for(sizeof(float) * n);
  if (!book::fits(name, 2 * sizeof(float) * n * copies)) return;
  record.start_case(name, {{"rows", rows},
                           {"columns", columns},
                           {"copies", copies},
                           {"bytes", 2.0 * sizeof(float) * n}});

  const book::Rotation<float> in(n, copies), out(n, copies);
  const book::DeviceBuffer<Summary> scratch(scratch_for(rows, columns));
  fill_copies(in, 8, 0);
  for (const SoftmaxStep& step : choose(steps, softmax_ladder())) {
    add_step(
        record, step.name, step.launch == launch_three_passes, out,
        [&](int copy) { step.launch(in[copy], out[copy], rows, columns, scratch.data()); },
        [&] { return examine_softmax(in[0], out[0], rows, columns, 20'000 / columns + 2); });
  }
  record.add("copy", "floor", book::copy_floor(in, out));
}

/// PyTorch counts heads in two dimensions: `batch` texts, with `heads` for each.
void time_attention(book::Record& record, int batch, int heads, int length, int size,
                    Steps steps = Steps::kEnds) {
  std::string name = "attention " + std::to_string(batch);
  for (const int side : {heads, length, size}) name += "x" + std::to_string(side);
  const Job shape = {nullptr, nullptr, nullptr, nullptr, batch * heads, length, size};
  const std::size_t n = shape.elements();
  const int copies = book::copies_for(3 * sizeof(Bf16) * n);
  if (!book::fits(name, 4 * sizeof(Bf16) * n * copies + sizeof(float) * shape.scores())) return;
  record.start_case(name, {{"batch", batch},
                           {"heads", heads},
                           {"length", length},
                           {"size", size},
                           {"copies", copies},
                           {"flops", 4.0 * shape.scores() * size}});

  const book::Rotation<Bf16> queries(n, copies), keys(n, copies), values(n, copies), out(n, copies);
  const book::DeviceBuffer<float> scores(shape.scores());
  fill_copies(queries, 2, 0);
  fill_copies(keys, 2, 1);
  fill_copies(values, 2, 2);
  const auto job = [&](int copy) {
    return Job{queries[copy], keys[copy], values[copy], out[copy], shape.heads, length, size};
  };
  for (const AttentionStep& step : choose(steps, attention_ladder())) {
    // A busy GPU lowers its clock. Each fused kernel, like each peer, starts from rest.
    if (step.launch != launch_unfused) std::this_thread::sleep_for(std::chrono::milliseconds(100));
    add_step(
        record, step.name, step.launch == launch_unfused, out,
        [&](int copy) { step.launch(job(copy), scores.data()); },
        [&] { return examine_attention(job(0), 2, 4); });
  }
}

}  // namespace

int main() {
  book::Record record;
  time_softmax(record, 512, 131072, Steps::kAll);
  time_softmax(record, 8192, 4096);
  time_softmax(record, 601, 50257);
  time_softmax(record, 3, 1'000'003);
  time_softmax(record, 500'000, 10);
  time_softmax(record, 37, 1001);
  time_attention(record, 4, 16, 4096, 128, Steps::kAll);
  time_attention(record, 16, 16, 512, 128);
  time_attention(record, 1, 1, 4096, 128, Steps::kAll);
  time_attention(record, 32, 12, 197, 64);
  time_attention(record, 5, 7, 1001, 80);
  time_attention(record, 1, 8, 2048, 256);
  record.print();
}
