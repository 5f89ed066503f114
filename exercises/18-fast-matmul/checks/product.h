// The trial that all of this chapter's exercises share.
#pragma once

#include <cstddef>
#include <vector>

#include "exercise.h"

using Multiply = void(const float* a, const float* b, float* c, int m, int k, int n);

/// Runs `multiply` on random matrices, and returns the trial for its budgets to be checked.
inline book::exercise::Trial try_product(Multiply* multiply, int m, int k, int n) {
  using namespace book::exercise;
  Trial trial("m = %d, k = %d, n = %d", m, k, n);
  const std::vector<float> a = trial.random(m * k, -1.0f, 1.0f);
  const std::vector<float> b = trial.random(k * n, -1.0f, 1.0f);
  std::vector<double> c(m * n);
  for (int at = 0; at < m * n; ++at) {
    for (int i = 0; i < k; ++i) c[at] += double{a[at / n * k + i]} * b[i * n + at % n];
  }
  trial.run(multiply, input("a", a).columns(k), input("b", b).columns(n),
            output<float>("c", c).columns(n).within(1e-6 * k), m, k, n);
  return trial;
}
