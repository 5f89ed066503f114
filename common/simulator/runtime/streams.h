// Streams, events and graphs: all that decides what comes after what.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <optional>
#include <thread>

#include "checks/timeline.h"
#include "runtime/schedule.h"

namespace cuda_sim {

/// A launch, a copy, a fill or a host function.
struct Work {
  std::string name;
  std::function<void()> run;
  book::Piece piece = {};
  Trace called_at = trace_here();
};

struct GraphNode {
  Work work;
  int stream;  // The one that it was captured in.
  std::set<std::size_t> after;
};

/// A graph while it is being captured.
struct Capture {
  std::vector<GraphNode> nodes;
  cudaStream_t origin = nullptr;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread = std::this_thread::get_id();
  Trace began_at = trace_here();
  bool spoilt = false, ended = false;

  /// Spoils the capture and ends the API call. Only the first such mistake is a finding.
  [[noreturn]] void spoil(cudaError_t code, const std::string& text, const std::string& cure,
                          const Trace& where = trace_here());
};

/// Where a stream has got to, which is also what an event records.
struct Progress {
  Clock clock;
  std::shared_ptr<Capture> capture;  // While capturing, progress is a set of nodes instead.
  std::set<std::size_t> last_nodes;
  bool asked = false;  // The host has been told once that this is not ready.
};

/// Owns the objects behind one kind of handle, and knows a handle that is not one of them.
template <class Object>
class Handles {
 public:
  Object* add(Object object) {
    auto owned = std::make_unique<Object>(std::move(object));
    Object* handle = owned.get();
    objects[handle] = std::move(owned);
    return handle;
  }
  bool has(Object* handle) const { return objects.count(handle) != 0; }

  std::map<Object*, std::unique_ptr<Object>> objects;
};

}  // namespace cuda_sim

struct CUstream_st {
  int id;
  unsigned flags;
  int priority = 0;
  cuda_sim::Progress progress = {};
};

struct CUevent_st {
  unsigned flags;
  cuda_sim::Progress progress = {};
  std::optional<double> milliseconds = std::nullopt;  // The host's time when it was recorded.
};

struct CUgraph_st {
  std::vector<cuda_sim::GraphNode> nodes;
};

struct CUgraphExec_st {
  std::vector<cuda_sim::GraphNode> nodes;
  cuda_sim::Clock clock;  // One launch of it follows another.
};

namespace cuda_sim {

constexpr int kGreatestPriority = -5;

class Streams {
 public:
  bool exists(cudaStream_t handle) const;
  /// These end the API call if the handle is bad.
  CUstream_st& find(cudaStream_t handle);
  /// Runs work in a stream, or adds it to the graph that the stream is capturing.
  void enqueue(cudaStream_t handle, Work work);
  void synchronize(cudaStream_t handle);

  /// Lets `change` move a stream's clock on, with the default stream's implicit waits around it.
  void advance(CUstream_st& stream, const std::function<void(Clock&)>& change);
  static void run(const Work& work, int stream, Clock& clock);
  /// Spoils any capture that waiting for this stream, or for all, would break, and then fails.
  void forbid_capture(const CUstream_st* stream, const std::string& action = "the host waits",
                      const Trace& where = trace_here());
  /// The same for a call that a graph cannot hold, and that only a relaxed capture lets pass.
  void forbid_unrecordable(const std::string& action);
  int new_id() { return ++last_id_; }

  Handles<CUstream_st> created;
  Handles<CUevent_st> events;
  Handles<CUgraph_st> graphs;
  Handles<CUgraphExec_st> executables;
  CUstream_st legacy{0, cudaStreamDefault}, per_thread{1, cudaStreamDefault};
  std::set<CUstream_st*> capturing;

 private:
  int last_id_ = 1;
  Clock all_blocking_;  // What the default stream must wait for.
};

}  // namespace cuda_sim
