// Kernels in the style of a templated GPU library, for `cargo xtask bench`.
// Each of SHAPES shapes gives eight kernels. No HIP headers are needed.

#define GLOBAL __attribute__((global))
#define DEVICE __attribute__((device))
#define SHARED __attribute__((shared))

namespace bench {

DEVICE inline unsigned lane() { return __builtin_amdgcn_workitem_id_x(); }
DEVICE inline unsigned group() { return __builtin_amdgcn_workgroup_id_x(); }
DEVICE inline unsigned item() { return group() * __builtin_amdgcn_workgroup_size_x() + lane(); }
DEVICE inline void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

template <class T> struct View {
  T *data;
  int rows, columns, stride;
  DEVICE T &at(int row, int column) const { return data[row * stride + column]; }
  DEVICE T get(int row, int column) const {
    return row >= 0 && row < rows && column >= 0 && column < columns ? at(row, column) : T(0);
  }
};

template <class T, int N> GLOBAL void axpy(T a, const T *x, T *y, unsigned count) {
#pragma unroll
  for (int i = 0; i < 2 + N % 4; i++)
    if (unsigned at = item() * (2 + N % 4) + i; at < count) y[at] += a * x[at];
}

template <class T, int N> GLOBAL void gemm(View<const T> a, View<const T> b, View<T> c, T beta) {
  constexpr int EACH = 2 + N % 3, TILE = 16 * EACH, DEPTH = 8;
  SHARED T left[TILE][DEPTH + 1], right[DEPTH][TILE + 1];
  int x = lane(), y = __builtin_amdgcn_workitem_id_y();
  int row = __builtin_amdgcn_workgroup_id_y() * TILE, column = group() * TILE;
  T sum[EACH][EACH] = {};
  for (int base = 0; base < a.columns; base += DEPTH) {
    for (int i = 0; i < EACH; i++) {
      left[y * EACH + i][x % DEPTH] = a.get(row + y * EACH + i, base + x % DEPTH);
      right[y % DEPTH][x * EACH + i] = b.get(base + y % DEPTH, column + x * EACH + i);
    }
    barrier();
    for (int k = 0; k < DEPTH; k++)
      for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++) sum[i][j] += left[y * EACH + i][k] * right[k][x * EACH + j];
    barrier();
  }
  for (int i = 0; i < EACH; i++)
    for (int j = 0; j < EACH; j++) {
      T &out = c.at(row + y * EACH + i, column + x * EACH + j);
      out = beta * out + sum[i][j];
    }
}

template <class T, int WIDTH, class Join> DEVICE T across(T *cells, T value, Join join) {
  cells[lane()] = value;
#pragma unroll
  for (int half = WIDTH / 2; half > 0; half /= 2) {
    barrier();
    if (lane() < half) cells[lane()] = join(cells[lane()], cells[lane() + half]);
  }
  barrier();
  return cells[0];
}

template <class T, int N> GLOBAL void softmax(View<T> rows) {
  constexpr int WIDTH = 64 << N % 3;
  SHARED T cells[WIDTH];
  T own = rows.get(group(), lane());
  T top = across<T, WIDTH>(cells, own, [](T a, T b) { return a > b ? a : b; });
  T weight = __builtin_amdgcn_exp2f(float(own - top));
  rows.at(group(), lane()) = weight / across<T, WIDTH>(cells, weight, [](T a, T b) { return a + b; });
}

template <class T, int N> GLOBAL void scan(const T *in, T *out) {
  constexpr int WIDTH = 128 << N % 3;
  SHARED T cells[WIDTH];
  T sum = in[item()];
#pragma unroll
  for (int step = 1; step < WIDTH; step *= 2) {
    cells[lane()] = sum;
    barrier();
    if (lane() >= step) sum += cells[lane() - step];
    barrier();
  }
  out[item()] = sum;
}

template <class T, int N> GLOBAL void blur(View<const T> in, View<T> out, const T *weights) {
  constexpr int REACH = 1 + N % 2;
  int row = __builtin_amdgcn_workgroup_id_y(), column = item();
  T sum = 0;
#pragma unroll
  for (int down = -REACH; down <= REACH; down++)
#pragma unroll
    for (int over = -REACH; over <= REACH; over++) sum += *weights++ * in.get(row + down, column + over);
  out.at(row, column) = sum;
}

template <class T, int N> GLOBAL void histogram(const T *in, unsigned *bins, unsigned count) {
  constexpr int BINS = 64 + 32 * (N % 7);
  SHARED unsigned own[BINS];
  for (int bin = lane(); bin < BINS; bin += 64) own[bin] = 0;
  barrier();
  for (unsigned at = item(); at < count; at += __builtin_amdgcn_grid_size_x())
    __atomic_fetch_add(&own[unsigned(in[at]) % BINS], 1, __ATOMIC_RELAXED);
  barrier();
  for (int bin = lane(); bin < BINS; bin += 64) __atomic_fetch_add(&bins[bin], own[bin], __ATOMIC_RELAXED);
}

template <class T, int N> __attribute__((noinline)) DEVICE void sort(T *values, int count) {
  for (int next = 1; next < count; next++)
    for (int at = next; at > 0 && values[at] < values[at - 1]; at--) {
      T lower = values[at];
      values[at] = values[at - 1];
      values[at - 1] = lower;
    }
}

template <class T, int N> GLOBAL void median(const T *in, T *out, int count) {
  T window[9 + 2 * (N % 8)];
  for (int i = 0; i < count; i++) window[i] = in[item() + i];
  sort<T, N>(window, count);
  out[item()] = window[count / 2];
}

template <class T, int N> GLOBAL void noise(T *out, unsigned long seed) {
  unsigned long state = seed + item();
#pragma unroll
  for (int round = 0; round < 6 + N % 5; round++) {
    state = (state ^ state >> (27 + round)) * (0x9e3779b97f4a7c15 + 2 * N);
    out[item() * 16 + round] = T(state >> 40) / T(1 << 24);
  }
}

template <class T, int N> void keep(const void **to) {
  const void *kernels[] = {(void *)axpy<T, N>, (void *)gemm<T, N>,      (void *)softmax<T, N>, (void *)scan<T, N>,
                           (void *)blur<T, N>, (void *)histogram<T, N>, (void *)median<T, N>,  (void *)noise<T, N>};
  *to = kernels[N % 8];
}

template <int N> void keep_all(const void **to) {
  if constexpr (N % 2) keep<float, N>(to); else keep<double, N>(to);
  if constexpr (N > 1) keep_all<N - 1>(to + 1);
}

void instantiate(const void **to) { keep_all<SHAPES>(to); }

} // namespace bench
