/// @file
/// Streams, events and pinned arrays that release themselves.
#pragma once

#include <cstddef>

#include "book/check.h"

namespace book {

/// Owns a stream, and stands wherever a `cudaStream_t` is wanted.
class Stream {
 public:
  /// Work with a lower `priority` goes first when both wait for a multiprocessor. 0 is the usual.
  explicit Stream(int priority = 0) {
    check(cudaStreamCreateWithPriority(&stream_, cudaStreamDefault, priority));
  }
  ~Stream() { cudaStreamDestroy(stream_); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  operator cudaStream_t() const { return stream_; }  ///< The handle.

 private:
  cudaStream_t stream_ = nullptr;
};

/// Owns an event, and stands wherever a `cudaEvent_t` is wanted.
class Event {
 public:
  /// An event that only orders work is cheaper if it does not note the time.
  explicit Event(unsigned flags = cudaEventDisableTiming) {
    check(cudaEventCreateWithFlags(&event_, flags));
  }
  ~Event() { cudaEventDestroy(event_); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  operator cudaEvent_t() const { return event_; }  ///< The handle.

 private:
  cudaEvent_t event_ = nullptr;
};

/// Owns an array of `T` in pinned host memory.
template <typename T>
class PinnedBuffer {
 public:
  /// Allocates `size` elements, and leaves them unwritten.
  explicit PinnedBuffer(std::size_t size) { check(cudaMallocHost(&data_, size * sizeof(T))); }
  ~PinnedBuffer() { cudaFreeHost(data_); }
  PinnedBuffer(const PinnedBuffer&) = delete;
  PinnedBuffer& operator=(const PinnedBuffer&) = delete;

  T* data() const { return data_; }  ///< The address, for the host or for a copy.

 private:
  T* data_ = nullptr;
};

}  // namespace book
