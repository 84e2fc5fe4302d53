// The two small products of attention. A block of 8×8 threads works on a tile of
// 32 rows, of which a thread holds every eighth in registers.

constexpr int tileRows = 32, tileCols = 64, tileLanes = 8, tileThreads = tileLanes * tileLanes;

#define EACH_OF_4(i) UNROLL for (int i = 0; i < 4; i++)

INLINE int myRow(int i) { return threadIdx.x / tileLanes + tileLanes * i; }
INLINE int myCol(int j) { return threadIdx.x % tileLanes + tileLanes * j; }

// Rows are the vectors of up to a tile of tokens, in the device's memory.
template <class T> struct Rows {
  T *values;
  int step, count, size;
};

// A Square has a value for each pair of two tiles' rows: at[i][j] is that of myRow(i) and myCol(j).
struct Square {
  float at[4][4];
};

// A Band is tileCols columns of a tile: at[i][j] is quad myCol(j) of myRow(i).
struct Band {
  Quad at[4][2];

  // put writes the band that starts at a column.
  INLINE void put(Rows<float> to, int column) const {
    EACH_OF_4(i) UNROLL for (int j = 0; j < 2; j++) {
      int c = column + 4 * myCol(j);
      if (myRow(i) >= to.count || c >= to.size) continue;
      float *place = row(to.values, myRow(i), to.step) + c;
      if (to.size % 4 == 0) *reinterpret_cast<Quad *>(place) = at[i][j];
      else EACH_OF_4(k) if (c + k < to.size) place[k] = at[i][j].at[k];
    }
  }
};

// A Stage is a block's shared memory. Its rows are padded, to avoid bank conflicts within a warp.
struct Stage {
  using Tile = Quad[tileRows][tileCols / 4 + 1];
  Tile a, b;
  Quad weights[tileRows][tileRows / 4 + 2];

  // load fills a tile with the band that starts at a column, and zeros beyond the rows.
  static INLINE void load(Tile &tile, Rows<const float> from, int column) {
    constexpr int quads = tileCols / 4, together = tileThreads / quads;
    int quad = threadIdx.x % quads, first = threadIdx.x / quads, c = column + 4 * quad;
    if (from.size % 4 == 0) {
      UNROLL for (int turn = 0; turn < tileRows / together; turn++) {
        int r = first + turn * together;
        Quad values = {};
        if (r < from.count && c < from.size) values = *reinterpret_cast<const Quad *>(row(from.values, r, from.step) + c);
        tile[r][quad] = values;
      }
      return;
    }
#pragma unroll 1
    for (int r = first; r < tileRows; r += together)
      EACH_OF_4(k) tile[r][quad].at[k] = r < from.count && c + k < from.size ? row(from.values, r, from.step)[c + k] : 0;
  }

  // dots returns the products of each row of x with each row of y.
  INLINE Square dots(Rows<const float> x, Rows<const float> y) {
    Square sums = {};
#pragma unroll 1
    for (int column = 0; column < x.size; column += tileCols) {
      __syncthreads();
      load(a, x, column);
      load(b, y, column);
      __syncthreads();
      int quads = (min(tileCols, x.size - column) + 3) / 4;
#pragma unroll 1
      for (int quad = 0; quad < quads; quad++) {
        Quad left[4], right[4];
        EACH_OF_4(i) left[i] = a[myRow(i)][quad], right[i] = b[myCol(i)][quad];
        EACH_OF_4(k) EACH_OF_4(i) EACH_OF_4(j) sums.at[i][j] += left[i].at[k] * right[j].at[k];
      }
    }
    return sums;
  }

  INLINE float &weight(int r, int c) { return weights[r][c / 4].at[c % 4]; }

  // mix adds square·y to sums. The square stays readable through weight until the next mix.
  INLINE void mix(Band &sums, const Square &square, Rows<const float> y, int column) {
    __syncthreads();
    EACH_OF_4(i) EACH_OF_4(j) weight(myRow(i), myCol(j)) = square.at[i][j];
    load(b, y, column);
    __syncthreads();
#pragma unroll 1
    for (int quad = 0; 4 * quad < y.count; quad++) {
      Quad shares[4];
      EACH_OF_4(i) shares[i] = weights[myRow(i)][quad];
      EACH_OF_4(r) UNROLL for (int j = 0; j < 2; j++) {
        Quad values = b[4 * quad + r][myCol(j)];
        EACH_OF_4(i) EACH_OF_4(k) sums.at[i][j].at[k] += shares[i].at[r] * values.at[k];
      }
    }
  }
};
