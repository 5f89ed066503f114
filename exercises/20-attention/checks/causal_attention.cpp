#include <cmath>

#include "exercise.h"

using namespace book::exercise;

void launch_attend(const float* q, const float* k, const float* v, float* out, int length);

TEST_CASE("each query sees the keys up to its own, and later tiles are not loaded") {
  constexpr int kSize = 4;
  for (const int length : {1, 2, 31, 32, 33, 70, 131, 256}) {
    Trial trial("length = %d", length);
    const auto random = [&] { return trial.random(length * kSize, -2.0f, 2.0f); };
    const std::vector<float> q = random(), k = random(), v = random();
    std::vector<double> out(q.size());
    for (int i = 0; i < length; ++i) {
      double sum = 0;
      for (int j = 0; j <= i; ++j) {
        double score = 0;
        for (int c = 0; c < kSize; ++c) score += 0.5 * q[i * kSize + c] * k[j * kSize + c];
        sum += std::exp(score);
        for (int c = 0; c < kSize; ++c) out[i * kSize + c] += std::exp(score) * v[j * kSize + c];
      }
      for (int c = 0; c < kSize; ++c) out[i * kSize + c] /= sum;
    }
    trial.run(launch_attend, input("q", q).columns(kSize), input("k", k).columns(kSize),
              input("v", v).columns(kSize), output<float>("out", out).within(1e-4).columns(kSize),
              length);
    const int tiles = (length + 31) / 32;
    trial.at_most(kBytesRead, 4.0 * kSize * (length + 32 * tiles * (tiles + 1)),
                  "A block should stop after the tile that holds its own words.");
  }
}
