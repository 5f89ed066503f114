// Noting what may overlap, for book/schedule.h.
#pragma once

#include "book/schedule.h"

namespace cuda_sim {

/// Adds the timeline's current operation to the schedule, if one has been started.
void add_to_schedule(const book::Piece& piece);

}  // namespace cuda_sim
