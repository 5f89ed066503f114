"""Multiplies a transposed matrix by ones, with the careless operator."""

from pathlib import Path

import torch
from torch.utils.cpp_extension import load

HERE = Path(__file__).resolve().parent
sources = [str(HERE / "careless.cpp"), str(HERE.parent / "multiply.cu")]
load("book_careless", sources, is_python_module=False)

matrix = torch.tensor([[1.0, 2, 3], [4, 5, 6]], device="cuda").T
print("the matrix:", matrix.tolist())
print("times ones:", torch.ops.broken.multiply(matrix, torch.ones_like(matrix)).tolist())
