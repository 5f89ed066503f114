#include "checks/streams.h"

#include <algorithm>

#include "checks/wording.h"

namespace cuda_sim {
namespace {

constexpr int kMostReports = 8;  // Each needs host lines, and most would be repeats.

const char* verb(bool writes) { return writes ? " writes " : " reads "; }

std::string byte_text(const Region& region, u64 offset) {
  return ArrayName{region.name, 0, 0, {}}.element(offset);
}

Finding between_streams(const SourceLine& where, const std::string& text) {
  return {Mistake::kStreamRace,
          where,
          text,
          {},
          "put both in one stream, or order them with cudaEventRecord and cudaStreamWaitEvent "
          "(chapter 17)"};
}

}  // namespace

StreamCheck::Conflict StreamCheck::with_copies(const Shadow& shadow, u64 begin, u64 end,
                                               bool writes, bool host) const {
  const Time since = host ? 0 : timeline_.settled();
  for (auto span = shadow.spans.rbegin(); span != shadow.spans.rend() && span->time >= since;
       ++span) {
    if (!span->whole || span->end <= begin || end <= span->begin || !(writes || span->writes))
      continue;
    const Operation* other =
        host ? timeline_.pending_at(span->time) : timeline_.unordered_at(span->time);
    if (other != nullptr) return {other, 0, span->writes, std::max(begin, span->begin)};
  }
  return {};
}

StreamCheck::Conflict StreamCheck::with_kernels(const Shadow& shadow, u64 begin, u64 end,
                                                bool writes, bool host) const {
  const Time since = host ? timeline_.oldest_pending() : timeline_.settled();
  for (int plane = 0; plane < Shadow::kPlanes; ++plane) {
    const bool of_reads = plane == Shadow::kReads || plane == Shadow::kOtherReads;
    if (shadow.last_written[plane] < since || (of_reads && !writes)) continue;
    Time cleared = 0;
    for (u64 cell = begin >> shadow.cell_shift; cell << shadow.cell_shift < end; ++cell) {
      const Stamp stamp = shadow.stamp(plane, cell);
      const Time time = time_of(stamp);
      if (time < since || time == cleared) continue;
      // The host may poll a flag that a kernel sets as a signal.
      if (host && !writes && use_of(stamp) == Use::kSignal) continue;
      const Operation* other = host ? timeline_.pending_at(time) : timeline_.unordered_at(time);
      if (other != nullptr) {
        return {other, site_of(stamp), !of_reads, std::max(begin, cell << shadow.cell_shift)};
      }
      cleared = time;
    }
  }
  return {};
}

void StreamCheck::add_span(Region& region, const Span& span) {
  std::deque<Span>& spans = region.shadow->spans;
  if (region.host_can_use()) exposed_.insert(&region);
  // A kernel has one span for its reads and one for its writes, which grow.
  for (auto own = spans.rbegin(); !span.whole && own != spans.rend() && own->time == span.time;
       ++own) {
    if (own->writes != span.writes) continue;
    own->begin = std::min(own->begin, span.begin);
    own->end = std::max(own->end, span.end);
    return;
  }
  spans.push_back(span);
}

void StreamCheck::kernel_accessed(const Access& access) {
  Shadow& shadow = *access.region.shadow;
  const bool copies_matter =
      !shadow.spans.empty() && shadow.spans.back().time >= timeline_.settled();
  if (!copies_matter && !access.region.host_can_use()) return;

  const bool writes = access.action != Access::Action::kLoad;
  Span span{~u64{0}, 0, timeline_.current().start, writes, false};
  for (const int lane : LanesOf{access.lanes}) {
    span.begin = std::min(span.begin, access.offsets[lane]);
    span.end = std::max(span.end, access.offsets[lane] + access.size);
  }
  if (access.region.host_can_use()) add_span(access.region, span);
  if (with_copies(shadow, span.begin, span.end, writes, false).operation == nullptr) return;
  for (const int lane : LanesOf{access.lanes}) {
    const u64 offset = access.offsets[lane];
    const Conflict conflict = with_copies(shadow, offset, offset + access.size, writes, false);
    if (conflict.operation == nullptr) continue;
    if (!reported_.emplace(access.instruction.site, conflict.operation->start).second) return;
    return report(between_streams(line_at(access.instruction.site), access_text(access, lane)),
                  access.region, conflict);
  }
}

void StreamCheck::report_kernel(const Access& access, int lane, Stamp earlier) {
  report(between_streams(line_at(access.instruction.site), access_text(access, lane)),
         access.region,
         {timeline_.pending_at(time_of(earlier)), site_of(earlier), is_write(use_of(earlier))});
}

void StreamCheck::copied(Region& region, const Rows& rows, bool writes) {
  Shadow& shadow = shadow_of(region);
  const Time oldest = timeline_.oldest_pending();
  while (!shadow.spans.empty() && shadow.spans.front().time < oldest) shadow.spans.pop_front();

  const Operation& copy = timeline_.current();
  for (u64 row = 0; row < rows.height && wants_report(); ++row) {
    const u64 begin = rows.offset + row * rows.pitch, end = begin + rows.width;
    Conflict conflict = with_copies(shadow, begin, end, writes, false);
    if (conflict.operation == nullptr) conflict = with_kernels(shadow, begin, end, writes, false);
    if (conflict.operation == nullptr) continue;
    report(between_streams(line_at(copy.called_at),
                           copy.name + verb(writes) + byte_text(region, conflict.offset)),
           region, conflict);
    break;
  }
  for (u64 row = 0; row < rows.height; ++row) {
    const u64 begin = rows.offset + row * rows.pitch;
    add_span(region, {begin, begin + rows.width, copy.start, writes, true});
  }
}

bool StreamCheck::host_accessed(Region& region, u64 offset, bool writes, const Trace& where) {
  const Shadow& shadow = shadow_of(region);
  Conflict conflict = with_copies(shadow, offset, offset + 1, writes, true);
  if (conflict.operation == nullptr)
    conflict = with_kernels(shadow, offset, offset + 1, writes, true);
  if (conflict.operation == nullptr) return false;
  if (!wants_report()) return true;
  const bool refills = conflict.site == 0 && !conflict.writes;
  report({Mistake::kStreamRace,
          line_at(where),
          std::string("the host") + verb(writes) + byte_text(region, offset),
          {},
          refills ? "a copy needs its source until it has finished; before you fill the buffer "
                    "again, wait for the stream or for an event after the copy (chapter 17)"
                  : "launches and asynchronous copies return before they finish; wait first, with "
                    "cudaStreamSynchronize or cudaDeviceSynchronize (chapter 17)"},
         region, conflict);
  return true;
}

bool StreamCheck::wants_report() const {
  return reports_ < kMostReports && findings_.wanted(Mistake::kStreamRace);
}

void StreamCheck::report(Finding finding, const Region& region, const Conflict& conflict) {
  findings_.withdraw_unwritten(region.base);
  if (!wants_report()) return;
  ++reports_;
  const Operation& other = *conflict.operation;
  finding.text +=
      ", which " + other.name + " may still be " + (conflict.writes ? "writing" : "reading");
  if (conflict.site != 0) {
    finding.notes.push_back(
        {line_at(conflict.site), conflict.writes ? "the write is here" : "the read is here"});
  }
  finding.notes.push_back({line_at(other.called_at), other.name + " was started here"});
  const Operation* running = timeline_.running();
  if (running != nullptr && !running->turns.empty()) {
    finding.notes.push_back(
        {line_at(running->called_at), running->name + " was started here, in another stream"});
  }
  findings_.report(finding);
}

const std::set<Region*>& StreamCheck::exposed() {
  const Time oldest = timeline_.oldest_pending();
  for (auto each = exposed_.begin(); each != exposed_.end();) {
    Region& region = **each;
    if (region.shadow) {
      std::deque<Span>& spans = region.shadow->spans;
      const auto over = [&](const Span& span) {
        return span.time < oldest || timeline_.pending_at(span.time) == nullptr;
      };
      spans.erase(std::remove_if(spans.begin(), spans.end(), over), spans.end());
    }
    each = region.shadow && !region.shadow->spans.empty() ? std::next(each) : exposed_.erase(each);
  }
  return exposed_;
}

}  // namespace cuda_sim
