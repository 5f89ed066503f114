// Exercise 21.4: A library inside your kernel
//
// Each row of `minutes` is a queue at a counter, and says how long each customer will take. Set
// `waits` to how long each must wait: the sum of the minutes before theirs in the same row. A block
// takes a row, which may be longer than the block. Use cub::BlockScan.
//
// This exercise needs a GPU.
#include <cub/block/block_scan.cuh>

constexpr int kBlockSize = 128;

__global__ void find_waits(const int* minutes, int* waits, int length) {
  using BlockScan = cub::BlockScan<int, kBlockSize>;
  __shared__ BlockScan::TempStorage storage;
  const int row_start = blockIdx.x * length;

  int earlier = 0;
  for (int first = 0; first < length; first += kBlockSize) {
    const int place = first + threadIdx.x;
    const int mine = place < length ? minutes[row_start + place] : 0;
    int before = 0, total = 0;
    BlockScan(storage).ExclusiveSum(mine, before, total);
    if (place < length) waits[row_start + place] = earlier + before;
    earlier += total;
    __syncthreads();  // The next scan uses the same storage.
  }
}

// Both arrays have `queues` rows of `length`, and both sizes are at least 1.
void launch_find_waits(const int* minutes, int* waits, int queues, int length) {
  find_waits<<<queues, kBlockSize>>>(minutes, waits, length);
}
