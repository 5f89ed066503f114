// Sparse matrices for this chapter's checks.
#pragma once

#include <vector>

#include "exercise.h"

/// Rows of the given lengths, and a vector to multiply by. Small whole numbers keep the sums exact.
struct Product {
  Product(book::exercise::Trial& trial, const std::vector<int>& lengths, int columns) {
    for (const int length : lengths) row_start.push_back(row_start.back() + length);
    column = trial.random(row_start.back(), 0, columns - 1);
    for (const int number : trial.random(column.size(), 1, 9)) value.push_back(number);
    for (const int number : trial.random(columns, -9, 9)) x.push_back(number);
    for (std::size_t row = 0; row < lengths.size(); ++row) {
      y.push_back(0);
      for (int i = row_start[row]; i < row_start[row + 1]; ++i) y[row] += value[i] * x[column[i]];
    }
  }

  std::vector<int> row_start = {0}, column;
  std::vector<float> value, x, y;
};
