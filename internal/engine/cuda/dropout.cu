// A launch passes nothing wider than 8 bytes, so a struct travels as its fields.
#define DROPOUT_PARAMS const unsigned *dropKeys, unsigned dropSeed, unsigned dropThreshold, float dropScale
#define DROPOUT Dropout{dropKeys, dropSeed, dropThreshold, dropScale}

// Dropout is device.Dropout. keys is null when the rate is 0.
struct Dropout {
  const unsigned *keys;
  unsigned seed, threshold;
  float scale;

  static INLINE unsigned mix(unsigned x) {
    x = (x ^ x >> 16) * 0x85ebca6b;
    x = (x ^ x >> 13) * 0xc2b2ae35;
    return x ^ x >> 16;
  }

  // factor is 0 for a value that is dropped, and scales up one that is kept.
  INLINE float factor(int r, unsigned column) const {
    if (!keys) return 1;
    return mix(mix(seed + keys[r]) + column * 0x9e3779b9) >> 8 >= threshold ? scale : 0;
  }
};

KERNEL(dropout, blockThreads, float *y, const float *x, int cols, DROPOUT_PARAMS) {
  int r = blockIdx.x;
  EACH(c, cols) row(y, r, cols)[c] = row(x, r, cols)[c] * DROPOUT.factor(r, c);
}
