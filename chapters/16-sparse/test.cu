#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "book/testing.h"
#include "cpu.cuh"
#include "ladder.cuh"
#include "patterns.cuh"

namespace {

/// Holds an election whose outcome is fixed.
template <bool Table>
void launch_rigged(Csr a, const float* x, float* y, const Scratch& scratch) {
  Election election = scratch.start_election();
  election.quorum = Table ? 0 : ~0U;
  launch_with_election(a, x, y, scratch, election);
}

/// The ladder, and the kernels that it keeps for matrices larger than most tests have.
std::vector<Step> all_steps(Csr a, const Scratch& scratch) {
  std::vector<Step> steps(std::begin(kLadder), std::end(kLadder));
  steps.push_back({"large shares", [](Csr a, const float* x, float* y, const Scratch& scratch) {
                     launch_shares<kManyLoads>(a, x, y, scratch.first_row());
                   }});
  if (table_fits(a, scratch.device)) {
    steps.push_back({"always a table", launch_rigged<true>});
    steps.push_back({"never a table", launch_rigged<false>});
  }
  return steps;
}

/// Rows of the given lengths, whose columns are random, and so unsorted and sometimes repeated.
HostCsr with_lengths(const std::vector<int>& lengths, int columns = 97) {
  HostCsr a{columns, {0}, {}, {}};
  for (const int length : lengths) a.row_start.push_back(a.row_start.back() + length);
  a.column = book::random_vector(a.entries(), 0, columns - 1, a.entries());
  a.value = book::random_vector<float>(a.entries(), -1, 1, a.rows());
  return a;
}

template <typename T>
std::vector<T> shifted(std::vector<T> values, int shift) {
  values.insert(values.begin(), shift, T{});
  return values;
}

/// Checks every step, with every array starting `shift` elements past an aligned address.
void check_ladder(const HostCsr& matrix, int shift = 0) {
  INFO(matrix.rows(), " rows, ", matrix.entries(), " entries, shift ", shift);
  const std::vector<float> vector = book::random_vector<float>(matrix.columns, -1, 1, shift);
  std::vector<double> expected(matrix.rows());
  for (int entry = 0, row = 0; entry < matrix.entries(); ++entry) {  // By entries, not by rows.
    while (entry >= matrix.row_start[row + 1]) ++row;
    expected[row] += double{matrix.value[entry]} * vector[matrix.column[entry]];
  }
  // The worst case grows so fast with a row's length that it would hide a lost entry.
  const auto allowed = [&](int row) { return std::fmin(tolerance(matrix, vector, row), 2e-3); };

  const book::DeviceBuffer<int> row_start(shifted(matrix.row_start, shift));
  const book::DeviceBuffer<int> column(shifted(matrix.column, shift));
  const book::DeviceBuffer<float> value(shifted(matrix.value, shift)), x(shifted(vector, shift));
  const Csr a{matrix.rows(),         matrix.columns,
              matrix.entries(),      row_start.data() + shift,
              column.data() + shift, value.data() + shift};
  const Scratch scratch(a);
  for (const Step& step : all_steps(a, scratch)) {
    INFO(std::string(step.name));
    const book::GuardedOutput<float> y(a.rows, shift);
    step.launch(a, x.data() + shift, y.data(), scratch);
    book::expect_right(book::compare(y.to_host(), expected, allowed));
  }
}

/// Shortens paths until none gets shorter, which needs no queue.
std::vector<int> distances_by_relaxing(const HostCsr& graph, int source) {
  std::vector<int> distance(graph.rows(), kUnreached);
  distance[source] = 0;
  for (bool changed = true; changed;) {
    changed = false;
    for (int from = 0; from < graph.rows(); ++from) {
      if (distance[from] == kUnreached) continue;
      for (int edge = graph.row_start[from]; edge < graph.row_start[from + 1]; ++edge) {
        int& known = distance[graph.column[edge]];
        if (known != kUnreached && known <= distance[from] + 1) continue;
        known = distance[from] + 1;
        changed = true;
      }
    }
  }
  return distance;
}

void check_searches(const HostCsr& graph, int source) {
  INFO(graph.rows(), " vertices, from ", source);
  const std::vector<int> expected = distances_by_relaxing(graph, source);
  CHECK(search_on_cpu(graph, source) == expected);
  const DeviceCsr on_device(graph);
  const Frontiers frontiers(graph.rows());
  for (const Search& way : kSearches) {
    INFO(std::string(way.name));
    const book::GuardedOutput<int> distance(graph.rows());
    way.run(on_device.get(), source, distance.data(), frontiers);
    book::expect_right(book::compare(distance.to_host(), expected));
  }
}

/// Counts the numbers of steps for which a team's search and a thread's disagree.
__global__ void compare_searches(Csr a, int team, int* wrong) {
  const int steps = (blockIdx.x * kBlockSize + threadIdx.x) / team;
  if (rows_finished_by_team(a, steps, team) != rows_finished(a, steps)) atomicAdd(wrong, 1);
}

// The large test's matrix has rows of one length, and `book::hashed` gives its columns and values.
constexpr int kLargeLength = 19, kLargeColumns = 100'003;

__global__ void write_row_starts(int* row_start, int rows) {
  const int row = blockIdx.x * kBlockSize + threadIdx.x;
  if (row <= rows) row_start[row] = row * kLargeLength;
}

struct LargeRowIsWrong {
  const float* y;
  __device__ bool operator()(std::int64_t row) const {
    int sum = 0;
    for (std::int64_t entry = row * kLargeLength; entry < (row + 1) * kLargeLength; ++entry) {
      const int column = book::hashed(entry, 0, kLargeColumns - 1);
      sum += book::hashed(entry, -5, 5) * book::hashed(column, -9, 9);
    }
    return y[row] != sum;
  }
};

}  // namespace

TEST_CASE("the CPU gives the page's worked example") {
  const HostCsr a{4, {0, 2, 2, 6, 7}, {0, 2, 0, 1, 2, 3, 1}, {3, 1, 4, 1, 5, 9, 2}};
  CHECK(multiply_on_cpu(a, {1, 2, 3, 4}) == std::vector<double>{6, 0, 57, 4});
  CHECK(search_on_cpu(a, 0) == std::vector<int>{0, 2, 1, 2});
}

TEST_CASE("every step is right on awkward numbers of rows, empty or not") {
  for (const int rows : book::kAwkwardSizes) {
    check_ladder(with_lengths(std::vector<int>(rows, 0)));
    check_ladder(with_lengths(book::random_vector(rows, 0, 5, rows)));
  }
}

TEST_CASE("every step is right when rows end at, before and after the end of a share") {
  for (const int share : {kShareSteps<kFewLoads>, kShareSteps<kManyLoads>}) {
    for (int length = share - 2; length <= share + 1; ++length) {
      check_ladder(with_lengths({length, length, 0, length}));
    }
  }
  check_ladder(with_lengths({31, 32, 33, 0, 64, 65, 1, 33, 33}));
}

TEST_CASE("every step is right on a huge row among empty ones") {
  for (const int huge : {0, 700, 1499}) {
    std::vector<int> lengths(1500, 0);
    lengths[huge] = 5003;
    check_ladder(with_lengths(lengths));
  }
}

TEST_CASE("every step is right on huge rows that end in any warp of a block") {
  check_ladder(with_lengths(book::random_vector(6, 4000, 9000, 1)));
}

TEST_CASE("an infinite element of x reaches only the rows that use it") {
  const HostCsr matrix = with_lengths(book::random_vector(300, 0, 40, 1));
  std::vector<float> vector(matrix.columns, 1);
  vector[0] = INFINITY;  // A lane with no entry gathers this one.
  const std::vector<double> expected = multiply_on_cpu(matrix, vector);
  const DeviceCsr a(matrix);
  const book::DeviceBuffer<float> x(vector), y(matrix.rows());
  const Scratch scratch(a.get());
  for (const Step& step : all_steps(a.get(), scratch)) {
    INFO(std::string(step.name));
    y.fill_bytes(book::kPoison);
    step.launch(a.get(), x.data(), y.data(), scratch);
    const std::vector<float> sums = y.to_host();
    int wrong = 0;
    for (int row = 0; row < matrix.rows(); ++row) {
      wrong += std::isfinite(sums[row]) != std::isfinite(expected[row]) ? 1 : 0;
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("a team of any size finds the row that a thread finds") {
  for (const int rows : {0, 1, 32, 33, 1100}) {
    const DeviceCsr a(with_lengths(book::random_vector(rows, 0, 2, rows)));
    const book::DeviceBuffer<int> wrong(std::vector<int>{0});
    for (int team = 2; team <= kLanes; team *= 2) {
      const int blocks = static_cast<int>(count_steps(a.get())) * team / kBlockSize + 1;
      compare_searches<<<blocks, kBlockSize>>>(a.get(), team, wrong.data());
    }
    CHECK(wrong.to_host()[0] == 0);
  }
}

TEST_CASE("every step is right on unaligned matrices with random, uneven rows") {
  for (int seed = 1; seed <= 6; ++seed) {
    std::vector<int> lengths = book::random_vector(50 * seed, 1, 400, seed);
    for (int& length : lengths) length = 1200 / length - 3;
    check_ladder(with_lengths(lengths, 1 + 15'000 * (seed - 1)), seed);
  }
}

TEST_CASE("every step is right on every pattern") {
  for (const Pattern pattern :
       {Pattern{Pattern::kPowerLaw, 1 << 16, 1 << 16, 30'000},
        Pattern{Pattern::kEvenRows, 3, 100'000, 9000},
        Pattern{Pattern::kBanded, 301, 301, 301 * 17}, Pattern{Pattern::kHugeRow, 1001, 1001, 2002},
        Pattern{Pattern::kScattered, 5000, 1, 700}}) {
    check_ladder(make_matrix(pattern));
  }
}

TEST_CASE("the table finds hot columns that share their slots with cold ones") {
  HostCsr matrix = with_lengths(std::vector<int>(4000, 25), 10 * kSlots);
  for (int entry = 0; entry < matrix.entries(); entry += 2) {
    matrix.column[entry] = 3 * kSlots + matrix.column[entry] % 10;
  }
  const DeviceCsr a(matrix);
  const Scratch scratch(a.get());
  if (book::skipped(!table_fits(a.get(), scratch.device), "this GPU has no room for the table")) {
    return;
  }
  check_ladder(matrix);
  const book::DeviceBuffer<float> x(std::vector<float>(matrix.columns, 1)), y(matrix.rows());
  book::with_counts(
      [&] { launch_with_election(a.get(), x.data(), y.data(), scratch, scratch.start_election()); },
      [&](const book::Counts& c) {
        // Each entry reads a tag and its product, and half of them read an element.
        CHECK(c.shared_loads.accesses >= 2.5 * matrix.entries());
        CHECK(c.local_loads.accesses == 0);
      });
}

TEST_CASE("an election chooses the table only if the columns are uneven") {
  for (const Pattern::Kind kind : {Pattern::kPowerLaw, Pattern::kEvenRows, Pattern::kBanded}) {
    HostCsr matrix = make_matrix({kind, 1 << 12, 1 << 12, 32 << 12});
    // A sample this small needs a steeper law than a large matrix does.
    for (int& column : matrix.column)
      column = kind == Pattern::kPowerLaw && column % 2 == 0 ? column % 8 : column;
    const DeviceCsr a(matrix);
    const Scratch scratch(a.get());
    if (book::skipped(!table_fits(a.get(), scratch.device), "this GPU has no room for the table")) {
      return;
    }
    const book::DeviceBuffer<float> x(std::vector<float>(matrix.columns, 1)), y(matrix.rows());
    const Election election = scratch.start_election();
    launch_with_election(a.get(), x.data(), y.data(), scratch, election);
    unsigned support = 0;
    book::check(cudaMemcpy(&support, election.support, sizeof support, cudaMemcpyDeviceToHost));
    CHECK((support >= election.quorum) == (kind == Pattern::kPowerLaw));
  }
}

TEST_CASE("both searches find the shortest paths") {
  check_searches(with_lengths({0}, 1), 0);
  check_searches(with_lengths({3, 0, 2}, 3), 1);
  check_searches(make_matrix({Pattern::kBanded, 60, 60, 3 * 60}), 20);
  const HostCsr hubs = make_matrix({Pattern::kPowerLaw, 2048, 2048, 8 * 2048});
  check_searches(hubs, longest_row(hubs));
  for (const int vertices : {31, 33, 257, 2053}) {
    check_searches(with_lengths(book::random_vector(vertices, 1, 4, 1), vertices), vertices - 1);
  }
}

TEST_CASE("every step is right past 2^31 steps" * doctest::test_suite("large")) {
  constexpr int kRows = kMaxCount / kLargeLength, kEntries = kRows * kLargeLength;
  if (book::skipped_without_gpu(std::size_t{9} * kEntries)) return;
  const book::DeviceBuffer<int> row_start(kRows + 1), column(kEntries);
  const book::DeviceBuffer<float> value(kEntries), x(kLargeColumns), y(kRows);
  write_row_starts<<<kRows / kBlockSize + 1, kBlockSize>>>(row_start.data(), kRows);
  book::fill_hashed(column.data(), kEntries, 0, kLargeColumns - 1);
  book::fill_hashed(value.data(), kEntries, -5, 5);
  book::fill_hashed(x.data(), kLargeColumns, -9, 9);
  const Csr a{kRows, kLargeColumns, kEntries, row_start.data(), column.data(), value.data()};
  const Scratch scratch(a);
  for (const Step& step : all_steps(a, scratch)) {
    INFO(std::string(step.name));
    y.fill_bytes(book::kPoison);
    step.launch(a, x.data(), y.data(), scratch);
    CHECK(book::sum_on_device(kRows, LargeRowIsWrong{y.data()}) == 0);
  }
}
