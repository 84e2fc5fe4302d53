// How the threads of a block share a row, or a run of values.

// The emulator has its own definition, which also registers the kernel.
#ifndef KERNEL
#define KERNEL(name, threads, ...) extern "C" __global__ void __launch_bounds__(threads) name(__VA_ARGS__)
#endif

#define INLINE __device__ __forceinline__
#define UNROLL _Pragma("unroll")

// blockThreads is the size of a block, unless its kernel says otherwise.
constexpr int blockThreads = 128, warpThreads = 32;

// lowest stands for −∞. Unlike −∞, subtracting it from itself gives no NaN.
constexpr float lowest = -1e30f;

// EACH gives the threads of a block the indices below n in turn.
#define EACH(i, n) for (int i = threadIdx.x; i < (n); i += blockThreads)

template <class T> INLINE T *row(T *matrix, int r, int cols) { return matrix + size_t(r) * cols; }

struct Sum {
  template <class T> INLINE T operator()(T a, T b) const { return a + b; }
};

struct Max {
  template <class T> INLINE T operator()(T a, T b) const { return a > b ? a : b; }
};

// overLanes reduces a value over each group of lanes neighbouring threads.
template <int lanes, class T, class Op> INLINE T overLanes(T value, Op op) {
  UNROLL for (int distance = lanes / 2; distance > 0; distance /= 2) value = op(value, __shfl_xor_sync(~0u, value, distance));
  return value;
}

// overBlock combines a value over the block, and gives every thread the result.
template <class T, class Op> INLINE T overBlock(T value, Op op) {
  __shared__ T ofWarps[blockThreads / warpThreads];
  value = overLanes<warpThreads>(value, op);
  __syncthreads();
  if (threadIdx.x % warpThreads == 0) ofWarps[threadIdx.x / warpThreads] = value;
  __syncthreads();
  value = ofWarps[0];
  UNROLL for (int warp = 1; warp < blockThreads / warpThreads; warp++) value = op(value, ofWarps[warp]);
  return value;
}

// A Quad is four values that move in one instruction, as full memory bandwidth requires.
struct alignas(16) Quad {
  float at[4];
};

// A Share is the quad that a thread takes of n values. The last may be short.
struct Share {
  size_t first, n;

  INLINE Share(size_t n) : first(4 * (size_t(blockIdx.x) * blockThreads + threadIdx.x)), n(n) {}

  INLINE Quad of(const float *values) const {
    if (first + 4 <= n) return *reinterpret_cast<const Quad *>(values + first);
    Quad quad;
    UNROLL for (int i = 0; i < 4; i++) quad.at[i] = first + i < n ? values[first + i] : 0;
    return quad;
  }

  INLINE void put(float *values, Quad quad) const {
    if (first + 4 <= n) {
      *reinterpret_cast<Quad *>(values + first) = quad;
      return;
    }
    UNROLL for (int i = 0; i < 4; i++) if (first + i < n) values[first + i] = quad.at[i];
  }
};

// firstNot is a binary search. It returns the first i in [0, n) for which before(i)
// is false, or n.
template <class Before> INLINE int firstNot(int n, Before before) {
  int low = 0;
  while (low < n) {
    int middle = (low + n) / 2;
    if (before(middle)) low = middle + 1;
    else n = middle;
  }
  return low;
}
