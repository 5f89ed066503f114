#pragma once

#include <vector>

#include "compact_by_scan.cuh"

inline std::vector<int> scan_on_cpu(std::vector<int> values) {
  int sum = 0;
  for (int& value : values) value = sum += value;
  return values;
}

inline std::vector<int> compact_on_cpu(const std::vector<int>& values) {
  std::vector<int> kept;
  for (const int value : values) {
    if (wanted(value)) kept.push_back(value);
  }
  return kept;
}
