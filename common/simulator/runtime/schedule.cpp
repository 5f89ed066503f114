#include "runtime/schedule.h"

#include "runtime/device.h"

namespace cuda_sim {
namespace {

struct Schedule {
  bool started = false;
  std::vector<book::Piece> pieces;
  std::vector<Time> starts;
};

Schedule& noted() {
  static auto* const only = new Schedule;  // Never destroyed: kernels may still run at exit.
  return *only;
}

}  // namespace

void add_to_schedule(const book::Piece& piece) {
  auto& [started, pieces, starts] = noted();
  if (!started) return;
  const Timeline& timeline = device().timeline;
  const std::size_t added = pieces.size();
  pieces.push_back(piece);
  starts.push_back(timeline.current().start);
  for (std::size_t earlier = added; earlier-- > 0;) {
    if (starts[earlier] < timeline.settled()) break;
    if (timeline.unordered_at(starts[earlier]) == nullptr) continue;
    pieces[earlier].beside.push_back(added);
    pieces[added].beside.push_back(earlier);
  }
}

}  // namespace cuda_sim

using namespace cuda_sim;

void book::start_schedule() {
  query([](Device&) { noted() = {true, {}, {}}; });
}

std::vector<book::Piece> book::schedule() {
  std::vector<Piece> pieces;
  query([&](Device& card) {
    pieces = noted().pieces;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      pieces[i].pending = card.timeline.pending_at(noted().starts[i]) != nullptr;
    }
  });
  return pieces;
}
