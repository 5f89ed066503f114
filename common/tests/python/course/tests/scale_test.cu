#include <vector>

#include "book/buffer.h"
#include "scale.cuh"

// With an argument it overruns the array, and still gets the right result.
int main(int argc, char** /*argv*/) {
  const book::DeviceBuffer<float> values(std::vector<float>{1, 2, 3});
  scale<<<1, 32>>>(values.data(), argc > 1 ? 4 : 3, 2);
  return values.to_host() == std::vector<float>{2, 4, 6} ? 0 : 1;
}
