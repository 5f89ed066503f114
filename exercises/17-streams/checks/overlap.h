// Running a reader's function on pinned arrays, and judging what it lets the GPU overlap.
#pragma once

#include <algorithm>
#include <vector>

#include "book/schedule.h"
#include "book/stream.h"
#include "exercise.h"

namespace book::exercise {

/// Requires that most kernels may run beside both a copy in and a copy out.
inline void require_overlap(const std::vector<Piece>& pieces, const std::string& advice) {
  int kernels = 0, overlapped = 0;
  for (const Piece& piece : pieces) {
    const auto beside = [&](Piece::Kind kind) {
      return std::any_of(piece.beside.begin(), piece.beside.end(), [&](std::size_t other) {
        return pieces[other].kind == kind && !pieces[other].pageable;
      });
    };
    if (piece.kind != Piece::kKernel) continue;
    ++kernels;
    overlapped += beside(Piece::kCopyIn) && beside(Piece::kCopyOut) ? 1 : 0;
  }
  Trial::require(2 * overlapped > kernels,
                 "The result is right, but there is too little overlap: " +
                     std::to_string(overlapped) + " of " + std::to_string(kernels) +
                     " launches may run beside both a copy in and a copy out.\n" + advice);
}

/// Tries `function(in, out, n)` on pinned arrays. It must wait for its work, and overlap it.
inline void try_pipeline(Trial& trial, void (*function)(const int*, int*, int),
                         const std::vector<int>& values, const std::vector<int>& expected,
                         const std::string& advice) {
  const int n = static_cast<int>(values.size());
  std::vector<Piece> pieces;
  const auto on_pinned = [&](const int* in, int* out) {
    const PinnedBuffer<int> pinned_in(n), pinned_out(n);
    std::copy_n(in, n, pinned_in.data());
    std::copy_n(out, n, pinned_out.data());
    if constexpr (kSimulated) start_schedule();
    function(pinned_in.data(), pinned_out.data(), n);
    if constexpr (kSimulated) {
      pieces = schedule();
      cudaDeviceSynchronize();
    }
    std::copy_n(pinned_out.data(), n, out);
  };
  trial.allow_host_work();  // The schedule shows whether kernels and copies did it.
  trial.run(on_pinned, input("in", values).on_host(), output("out", expected).on_host());
  Trial::require(std::none_of(pieces.begin(), pieces.end(), [](auto& p) { return p.pending; }),
                 "Your function returned without waiting for all of its work.");
  if (kSimulated && n >= 8000) require_overlap(pieces, advice);
}

}  // namespace book::exercise
