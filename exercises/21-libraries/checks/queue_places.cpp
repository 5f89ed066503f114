#include "exercise.h"

using namespace book::exercise;

void launch_find_waits(const int* minutes, int* waits, int queues, int length);

TEST_CASE("each customer waits for those before") {
  for (const auto [queues, length] : shapes(40, 700)) {
    Trial trial("%d queues of %d", queues, length);
    const std::vector<int> minutes = trial.random(queues * length, 1, 30);
    std::vector<int> waits(minutes.size());
    for (int i = 0; i < queues * length; ++i) {
      waits[i] = i % length == 0 ? 0 : waits[i - 1] + minutes[i - 1];
    }
    trial.run(launch_find_waits, input("minutes", minutes).columns(length),
              output("waits", waits).columns(length), queues, length);
  }
}
