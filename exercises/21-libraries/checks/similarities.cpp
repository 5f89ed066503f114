#include "exercise.h"

using namespace book::exercise;

void find_scores(const float* queries, const float* documents, float* scores, int m, int k, int n);

TEST_CASE("every query meets every document") {
  const int sizes[][3] = {{1, 1, 1}, {2, 2, 2}, {2, 4, 3}, {5, 2, 3}, {33, 70, 17}, {20, 31, 90}};
  for (const auto& [m, k, n] : sizes) {
    Trial trial("m = %d, k = %d, n = %d", m, k, n);
    const std::vector<float> queries = trial.random(m * k, -1.0f, 1.0f);
    const std::vector<float> documents = trial.random(n * k, -1.0f, 1.0f);
    std::vector<double> scores(m * n);
    for (int at = 0; at < m * n; ++at) {
      for (int i = 0; i < k; ++i) {
        scores[at] += double{queries[at / n * k + i]} * documents[at % n * k + i];
      }
    }
    trial.run(find_scores, input("queries", queries).columns(k),
              input("documents", documents).columns(k),
              output<float>("scores", scores).columns(n).within(1e-4), m, k, n);
  }
}
