// sumOfSquares gives each block's sum over its run of the values.
KERNEL(sumOfSquares, blockThreads, float *sums, const float *values, size_t n, int run) {
  Share share(n);
  float sum = 0;
#pragma unroll 4
  for (int i = 4 * threadIdx.x; i < run; i += 4 * blockThreads) {
    share.first = size_t(blockIdx.x) * run + i;
    Quad x = share.of(values);
    UNROLL for (int k = 0; k < 4; k++) sum += x.at[k] * x.at[k];
  }
  sum = overBlock(sum, Sum());
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

KERNEL(adamW, blockThreads, float *values, float *grads, float *means, float *variances, size_t n, float gradScale, float meanRate,
       float varianceRate, float decay, float stepSize, float rootScale, float epsilon) {
  Share share(n);
  Quad value = share.of(values), grad = share.of(grads), mean = share.of(means), variance = share.of(variances);
  UNROLL for (int i = 0; i < 4; i++) {
    float g = gradScale * grad.at[i];
    mean.at[i] += meanRate * (g - mean.at[i]);
    variance.at[i] += varianceRate * (g * g - variance.at[i]);
    value.at[i] = decay * value.at[i] - stepSize * mean.at[i] / (rootScale * sqrtf(variance.at[i]) + epsilon);
  }
  share.put(values, value), share.put(grads, Quad{}), share.put(means, mean), share.put(variances, variance);
}
