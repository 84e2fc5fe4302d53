// The kernels that move rows about. A block takes a row, or a sequence.

KERNEL(lookup, blockThreads, float *y, const float *table, const int *indices, int cols, bool adds) {
  y = row(y, blockIdx.x, cols), table = row(table, indices[blockIdx.x], cols);
  EACH(c, cols) y[c] = table[c] + (adds ? y[c] : 0);
}

// sortRows lists the rows by index, and then by number. Counting is quadratic,
// and still quick beside a batch's products.
KERNEL(sortRows, blockThreads, int *order, const int *indices, int rows) {
  int r = blockIdx.x, index = indices[r], earlier = 0;
  EACH(other, rows) earlier += indices[other] < index + (other < r);
  earlier = overBlock(earlier, Sum());
  if (threadIdx.x == 0) order[earlier] = r;
}

// In lookupBackward, the block of the first row with each index sums all the rows with that index.
KERNEL(lookupBackward, blockThreads, float *dTable, const float *dy, const int *indices, const int *order, int rows, int cols) {
  int start = blockIdx.x, index = indices[order[start]], c = blockIdx.y * blockThreads + threadIdx.x;
  if (c >= cols || (start > 0 && indices[order[start - 1]] == index)) return;
  int end = firstNot(rows, [&](int i) { return indices[order[i]] <= index; });
  float sum = 0;
#pragma unroll 16
  for (int i = start; i < end; i++) sum += row(dy, order[i], cols)[c];
  row(dTable, index, cols)[c] += sum;
}

KERNEL(pool, blockThreads, float *y, const float *x, const int *starts, int cols, bool mean) {
  int start = starts[blockIdx.x], n = mean ? starts[blockIdx.x + 1] - start : 1;
  EACH(c, cols) {
    float sum = 0;
    for (int r = start; r < start + n; r++) sum += row(x, r, cols)[c];
    row(y, blockIdx.x, cols)[c] = sum / n;
  }
}

KERNEL(poolBackward, blockThreads, float *dx, const float *dy, const int *starts, int cols, bool mean) {
  int start = starts[blockIdx.x], end = starts[blockIdx.x + 1], n = mean ? end - start : 1;
  EACH(c, cols) {
    float grad = row(dy, blockIdx.x, cols)[c] / n;
    for (int r = start; r < end; r++) row(dx, r, cols)[c] = r < start + n ? grad : 0;
  }
}

// byHead is where column c of regroup's output lies in its input.
INLINE int byHead(int c, int hidden, int size) { return (c % hidden / size * 3 + c / hidden) * size + c % size; }

KERNEL(regroup, blockThreads, float *y, const float *x, const float *queryBias, const float *valueBias, int hidden, int size) {
  y = row(y, blockIdx.x, 3 * hidden), x = row(x, blockIdx.x, 3 * hidden);
  EACH(c, 3 * hidden) y[c] = x[byHead(c, hidden, size)] + (c < hidden ? queryBias[c] : c < 2 * hidden ? 0 : valueBias[c - 2 * hidden]);
}

KERNEL(regroupBackward, blockThreads, float *dx, const float *dy, int hidden, int size) {
  dx = row(dx, blockIdx.x, 3 * hidden), dy = row(dy, blockIdx.x, 3 * hidden);
  EACH(c, 3 * hidden) dx[byHead(c, hidden, size)] = dy[c];
}

// Neighbours are the rows of the sequence that has the block's row.
struct Neighbours {
  int start, end;

  INLINE Neighbours(const int *starts, int sequences) {
    int s = firstNot(sequences, [&](int s) { return starts[s + 1] <= int(blockIdx.x); });
    start = starts[s], end = starts[s + 1];
  }

  INLINE bool has(int r) const { return start <= r && r < end; }
};

KERNEL(unfold, blockThreads, float *y, const float *x, const int *starts, int sequences, int cols, int width) {
  Neighbours neighbours(starts, sequences);
  EACH(c, cols * width) {
    int r = int(blockIdx.x) + c % width - width / 2;
    row(y, blockIdx.x, cols * width)[c] = neighbours.has(r) ? row(x, r, cols)[c / width] : 0;
  }
}

KERNEL(unfoldBackward, blockThreads, float *dx, const float *dy, const int *starts, int sequences, int cols, int width) {
  Neighbours neighbours(starts, sequences);
  EACH(c, cols) {
    float sum = 0;
    for (int t = 0; t < width; t++)
      if (int r = int(blockIdx.x) - t + width / 2; neighbours.has(r)) sum += row(dy, r, cols * width)[c * width + t];
    row(dx, blockIdx.x, cols)[c] = sum;
  }
}
