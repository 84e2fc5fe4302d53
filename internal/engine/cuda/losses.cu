INLINE float logSumExp(const float *logits, int classes) {
  float top = lowest, sum = 0;
  for (int c = 0; c < classes; c++) top = fmaxf(top, logits[c]);
  for (int c = 0; c < classes; c++) sum += expf(logits[c] - top);
  return top + logf(sum);
}

// Tags are few, so in cross-entropy a thread takes a row.

KERNEL(crossEntropy, blockThreads, float *losses, const float *logits, const int *targets, int rows, int classes) {
  int r = blockIdx.x * blockThreads + threadIdx.x;
  if (r >= rows) return;
  logits = row(logits, r, classes);
  losses[r] = targets[r] < 0 ? 0 : logSumExp(logits, classes) - logits[targets[r]];
}

KERNEL(crossEntropyBackward, blockThreads, float *dLogits, const float *dLosses, const float *logits, const int *targets, int rows, int classes) {
  int r = blockIdx.x * blockThreads + threadIdx.x;
  if (r >= rows) return;
  logits = row(logits, r, classes), dLogits = row(dLogits, r, classes);
  float logSum = logSumExp(logits, classes);
  for (int c = 0; c < classes; c++) dLogits[c] = targets[r] < 0 ? 0 : dLosses[r] * (expf(logits[c] - logSum) - (c == targets[r]));
}

INLINE float dot(const float *a, const float *b, int cols) {
  float sum = 0;
  EACH(c, cols) sum += a[c] * b[c];
  return overBlock(sum, Sum());
}

KERNEL(unitRows, blockThreads, float *units, const float *x, int cols) {
  x = row(x, blockIdx.x, cols);
  float inverse = 1 / sqrtf(dot(x, x, cols));
  EACH(c, cols) row(units, blockIdx.x, cols)[c] = inverse * x[c];
}

// unitRowsBackward subtracts the gradient's component along the row, which normalizing ignores.
KERNEL(unitRowsBackward, blockThreads, float *grad, const float *x, int cols) {
  x = row(x, blockIdx.x, cols), grad = row(grad, blockIdx.x, cols);
  float squares = dot(x, x, cols), along = dot(grad, x, cols) / squares;
  EACH(c, cols) grad[c] = (grad[c] - along * x[c]) / sqrtf(squares);
}

// anchorLoss mines the block's row of cosines. Given dLosses, it replaces the
// cosines with their gradient. The exponentials need the range of a double.
KERNEL(anchorLoss, blockThreads, float *losses, float *cosines, const float *dLosses, const int *classes, int rows, double margin, double alpha,
       double beta, double base) {
  int anchor = blockIdx.x;
  cosines = row(cosines, anchor, rows);
  auto positive = [&](int j) { return classes[j] == classes[anchor]; };
  auto distance = [&](int j) { return sqrt(fmax(0.0, 2 - 2 * double(cosines[j]))); };

  double farthestPositive = lowest, nearestNegative = -lowest, poison = 0;
  EACH(j, rows) {
    if (!positive(j)) nearestNegative = fmin(nearestNegative, distance(j));
    else if (j != anchor) farthestPositive = fmax(farthestPositive, distance(j));
    poison += 0 * cosines[j]; // mining would hide a NaN
  }
  farthestPositive = overBlock(farthestPositive, Max()), nearestNegative = -overBlock(-nearestNegative, Max());

  auto term = [&](int j) {
    if (positive(j)) return j != anchor && nearestNegative - distance(j) <= margin ? exp(-alpha * (cosines[j] - base)) : 0;
    return distance(j) - farthestPositive <= margin ? exp(beta * (cosines[j] - base)) : 0;
  };
  double positives = poison, negatives = 0;
  EACH(j, rows) (positive(j) ? positives : negatives) += term(j);
  positives = 1 + overBlock(positives, Sum()), negatives = 1 + overBlock(negatives, Sum());

  if (dLosses) EACH(j, rows) cosines[j] = dLosses[anchor] * term(j) / (positive(j) ? -positives : negatives);
  else if (threadIdx.x == 0) losses[anchor] = log(positives) / alpha + log(negatives) / beta;
}
