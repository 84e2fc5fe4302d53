KERNEL(add, blockThreads, float *sum, const float *a, const float *b, size_t n) {
  Share share(n);
  Quad x = share.of(a), y = share.of(b);
  UNROLL for (int i = 0; i < 4; i++) x.at[i] += y.at[i];
  share.put(sum, x);
}

INLINE float normalBelow(float x) { return 0.5f + 0.5f * erff(x * 0.70710678f); }
INLINE float normalDensity(float x) { return 0.39894228f * expf(-0.5f * x * x); }

KERNEL(gelu, blockThreads, float *y, const float *sums, size_t n) {
  Share share(n);
  Quad x = share.of(sums);
  UNROLL for (int i = 0; i < 4; i++) x.at[i] *= normalBelow(x.at[i]);
  share.put(y, x);
}

// geluBackward replaces GELU's input with its gradient.
KERNEL(geluBackward, blockThreads, float *sums, const float *dy, size_t n) {
  Share share(n);
  Quad x = share.of(sums), grad = share.of(dy);
  UNROLL for (int i = 0; i < 4; i++) grad.at[i] *= normalBelow(x.at[i]) + x.at[i] * normalDensity(x.at[i]);
  share.put(sums, grad);
}

// A block sums a strip of columns, and each of its lanes some of the rows.
constexpr int stripCols = 16, stripLanes = 64;

KERNEL(addColumnSums, stripCols *stripLanes, float *sums, const float *x, int rows, int cols, int step) {
  __shared__ float parts[stripLanes][stripCols];
  int lane = threadIdx.x / stripCols, place = threadIdx.x % stripCols, c = blockIdx.x * stripCols + place;
  float sum = 0;
#pragma unroll 8
  for (int r = lane; r < (c < cols ? rows : 0); r += stripLanes) sum += row(x, r, step)[c];
  parts[lane][place] = sum;
  __syncthreads();
  if (lane > 0 || c >= cols) return;
  for (int other = 1; other < stripLanes; other++) sum += parts[other][place];
  sums[c] += sum;
}
