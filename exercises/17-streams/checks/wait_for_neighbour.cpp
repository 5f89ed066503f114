#include "overlap.h"

using namespace book::exercise;

void differences(const int* in, int* out, int n);

TEST_CASE("the stages are ordered, and still overlap") {
  for (const int n : {1, 33, 1000, 1001, 2500, 8000, 10'007}) {
    Trial trial("n = %d", n);
    const std::vector<int> in = trial.random(n, -1000, 1000);
    std::vector<int> out(n);
    for (int i = 0; i + 1 < n; ++i) out[i] = in[i + 1] - in[i];
    try_pipeline(
        trial, differences, in, out,
        "Let streams wait for events, with cudaStreamWaitEvent, and the host for nothing.");
  }
}
