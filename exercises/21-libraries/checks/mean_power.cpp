#include "exercise.h"

using namespace book::exercise;

float mean_power(const float* samples, int n);

TEST_CASE("the mean of the squares is returned") {
  for (const int n : lengths(1, 20'000)) {
    Trial trial("n = %d", n);
    const std::vector<float> samples = trial.random(n, -1.0f, 1.0f);
    double sum = 0;
    for (const double sample : samples) sum += sample * sample;
    trial.returns(output<float>("the power", sum / n).within(1e-5), mean_power,
                  input("samples", samples), n);
  }
}
