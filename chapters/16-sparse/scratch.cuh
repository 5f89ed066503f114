#pragma once

#include "book/buffer.h"
#include "election.cuh"

/// The most rows or entries. A loop may overshoot them by a share, and its index is an int.
constexpr int kMaxCount = 2'147'000'000;

/// Device memory for products with matrices of one size, one at a time. Nothing in it is carried
/// from one product to the next.
class Scratch {
 public:
  explicit Scratch(Csr a)
      : voters_(a.entries / kEntriesPerVoter + kLanes), first_row_(count_shares<kFewLoads>(a) + 1) {
    if (a.columns < 1 || a.rows > kMaxCount || a.entries > kMaxCount) {
      book::fail("a matrix must have a column, and at most 2,147,000,000 rows or entries");
    }
  }

  int* first_row() const { return first_row_.data(); }

  /// Clears the counters, and returns the election that uses them.
  Election start_election() const {
    book::check(cudaMemsetAsync(counters_.data(), 0, counters_.bytes()));
    unsigned* winners = counters_.data() + 1;
    return {voters_, voters_ / 8U, counters_.data(), winners, winners + kSlots, elements_.data()};
  }

  const cudaDeviceProp device = book::device_properties();

 private:
  int voters_;
  book::DeviceBuffer<int> first_row_;
  book::DeviceBuffer<unsigned> counters_{1 + kSlots + 2 * voters_};
  book::DeviceBuffer<float> elements_{kSlots};
};
