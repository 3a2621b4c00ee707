// HIP kernels that need no ROCm headers.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __launch_bounds__(n) __attribute__((amdgpu_flat_work_group_size(1, n)))

static __device__ unsigned lane() { return __builtin_amdgcn_workitem_id_x(); }
static __device__ unsigned global_x() {
  return __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + lane();
}

extern "C" __global__ void saxpy(float a, const float *x, float *y, unsigned n) {
  unsigned i = global_x();
  if (i < n) y[i] += a * x[i];
}

template <typename T, int Tile>
__global__ __launch_bounds__(256) void transpose(const T *in, T *out, int width) {
  __shared__ T tile[Tile][Tile + 1];
  int x = lane(), y = __builtin_amdgcn_workitem_id_y();
  int column = __builtin_amdgcn_workgroup_id_x() * Tile, row = __builtin_amdgcn_workgroup_id_y() * Tile;
  tile[y][x] = in[(row + y) * width + column + x];
  __builtin_amdgcn_s_barrier();
  out[(column + y) * width + row + x] = tile[x][y];
}
template __global__ void transpose<float, 16>(const float *, float *, int);
template __global__ void transpose<double, 16>(const double *, double *, int);

struct Range { char tag; double low, high; short bins[3]; };

__global__ void histogram(Range range, const unsigned char *data, unsigned *out, int n) {
  unsigned counts[64] = {};
  for (int i = 0; i < n; ++i) counts[data[global_x() + i] & 63] += range.bins[i % 3];
  out[global_x()] = counts[range.tag & 63];
}

__global__ void small_table(const int *in, int *out) {
  int table[6];
  for (int i = 0; i < 6; ++i) table[i] = in[i];
  table[in[6] % 6] = 0;
  out[lane()] = table[lane() % 6];
}

struct Cell { int key; float weight; };

__global__ void small_structs(const Cell *in, float *out, int pick) {
  Cell cells[2] = {in[0], in[1]};
  cells[pick & 1].weight = 0;
  out[lane()] = cells[lane() & 1].weight;
}

extern __shared__ float partial[];

__global__ void reduce(const float *in, float *out) {
  partial[lane()] = in[global_x()];
  for (unsigned step = __builtin_amdgcn_workgroup_size_x() / 2; step; step /= 2) {
    __builtin_amdgcn_s_barrier();
    if (lane() < step) partial[lane()] += partial[lane() + step];
  }
  if (!lane()) __atomic_fetch_add((unsigned *)out, (unsigned)partial[0], __ATOMIC_RELAXED);
}

struct Node { const Node *left, *right; int value; };

static __device__ __attribute__((noinline)) int total(const Node *node) {
  return node ? total(node->left) * 3 + total(node->right) + node->value : 0;
}

__global__ void walk(const Node *const *roots, int *out) { out[lane()] = total(roots[lane()]); }

static __device__ __attribute__((noinline)) int staged(int value) {
  __shared__ int stage[40];
  stage[lane() % 40] = value;
  return stage[__builtin_amdgcn_workitem_id_z() % 40];
}

__global__ void through_callee(int *out) { out[lane()] = staged(out[0]); }

__global__ void through_pointer(int (*const *table)(int), int *out) {
  out[lane()] = table[out[1]](out[0]);
}

__global__ void checked(int *out) {
  if (out[0] == 7) __builtin_trap();
  out[1] = 1;
}
