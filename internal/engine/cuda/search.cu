// quantizedDots multiplies tileRows queries (y) by as many vectors (x). The sums
// are exact integers, so the scores equal the CPU's to the bit.
KERNEL(quantizedDots, tileThreads, float *scores, const short *queries, const signed char *vectors, const float *scales, int rows, int cols,
       int depth) {
  __shared__ int left[tileRows][tileThreads + 1], right[tileRows][tileThreads + 1];
  int firstRow = blockIdx.y * tileRows, firstCol = blockIdx.x * tileRows, sums[4][4] = {};
  for (int start = 0; start < depth; start += tileThreads) {
    int d = start + threadIdx.x;
    __syncthreads();
#pragma unroll 8
    for (int r = 0; r < tileRows; r++) {
      left[r][threadIdx.x] = firstRow + r < rows && d < depth ? row(queries, firstRow + r, depth)[d] : 0;
      right[r][threadIdx.x] = firstCol + r < cols && d < depth ? row(vectors, firstCol + r, depth)[d] : 0;
    }
    __syncthreads();
#pragma unroll 4
    for (int k = 0; k < tileThreads; k++) EACH_OF_4(i) EACH_OF_4(j) sums[i][j] += left[myRow(i)][k] * right[myCol(j)][k];
  }
  EACH_OF_4(i) EACH_OF_4(j) {
    int r = firstRow + myRow(i), c = firstCol + myCol(j);
    if (r < rows && c < cols) row(scores, r, cols)[c] = sums[i][j] * scales[c];
  }
}
