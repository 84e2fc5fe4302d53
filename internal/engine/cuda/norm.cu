// Standardized is a block's row of dropout(x) + residual, at mean 0 and variance 1.
// Each pass reads the row again, from the cache, so that a row may have any length.
struct Standardized {
  const float *x, *residual;
  Dropout dropout;
  float mean = 0, scale = 1;

  INLINE Standardized(const float *xs, const float *residuals, int cols, float epsilon, Dropout dropout)
      : x(row(xs, blockIdx.x, cols)), residual(residuals ? row(residuals, blockIdx.x, cols) : nullptr), dropout(dropout) {
    float sum = 0, squares = 0;
    EACH(c, cols) sum += at(c);
    mean = overBlock(sum, Sum()) / cols;
    EACH(c, cols) squares += at(c) * at(c);
    scale = 1 / sqrtf(overBlock(squares, Sum()) / cols + epsilon);
  }

  INLINE float at(int c) const { return (x[c] * dropout.factor(blockIdx.x, c) + (residual ? residual[c] : 0) - mean) * scale; }
};

KERNEL(norm, blockThreads, float *__restrict__ y, const float *x, const float *residual, const float *gain, const float *bias, int cols,
       float epsilon, DROPOUT_PARAMS) {
  Standardized z(x, residual, cols, epsilon, DROPOUT);
  EACH(c, cols) row(y, blockIdx.x, cols)[c] = z.at(c) * gain[c] + bias[c];
}

// normBackward leaves each row's share of the gain's gradient in dGains.
KERNEL(normBackward, blockThreads, float *__restrict__ dx, float *__restrict__ dResidual, float *__restrict__ dGains, const float *dy,
       const float *x, const float *residual, const float *gain, int cols, float epsilon, DROPOUT_PARAMS) {
  Standardized z(x, residual, cols, epsilon, DROPOUT);
  int r = blockIdx.x;
  dy = row(dy, r, cols);

  // Standardizing ignores a change along 1 or z, so subtract those components of the gradient.
  float mean = 0, alongZ = 0;
  EACH(c, cols) {
    mean += dy[c] * gain[c];
    alongZ += dy[c] * gain[c] * z.at(c);
  }
  mean = overBlock(mean, Sum()) / cols;
  alongZ = overBlock(alongZ, Sum()) / cols;
  EACH(c, cols) {
    float grad = (dy[c] * gain[c] - mean - alongZ * z.at(c)) * z.scale;
    row(dx, r, cols)[c] = grad * z.dropout.factor(r, c);
    row(dGains, r, cols)[c] = dy[c] * z.at(c);
    if (dResidual) row(dResidual, r, cols)[c] = grad;
  }
}
