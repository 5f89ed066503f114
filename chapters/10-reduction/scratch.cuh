#pragma once

#include "book/buffer.h"

constexpr int kBlockSize = 512;
constexpr int kMaxBlocks = kBlockSize;  // So that one block can hold every block's partial sum.
constexpr int kMailboxes = 8192;

/// Device memory in which blocks hand on their sums. Each step uses a part of it, and leaves
/// `arrivals` and `mailboxes` as it found them, at zero.
struct Scratch {
  float* partials;
  unsigned* arrivals;
  unsigned long long* mailboxes;
};

/// Owns the Scratch for sums of up to `n` elements, one sum at a time.
class ScratchOwner {
 public:
  // Each pass leaves a 512th as many sums as the last, so twice the first pass's room holds all.
  explicit ScratchOwner(int n) : partials_(2 * (n / kBlockSize + 1)) {
    arrivals_.fill_bytes(0);
    mailboxes_.fill_bytes(0);
  }

  Scratch get() const { return {partials_.data(), arrivals_.data(), mailboxes_.data()}; }

 private:
  book::DeviceBuffer<float> partials_;
  book::DeviceBuffer<unsigned> arrivals_{1};
  book::DeviceBuffer<unsigned long long> mailboxes_{kMailboxes};
};
