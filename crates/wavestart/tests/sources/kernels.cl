// OpenCL kernels that need no device library.
static size_t id(void) {
  return __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + __builtin_amdgcn_workitem_id_x();
}

kernel void scale(global float4 *data, float3 factor, char shift, constant float *bias) {
  data[id()].xyz = data[id()].xyz * factor + bias[shift];
}

__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void scan(global const int *in, global int *out, local int *spare) {
  local int sums[64];
  uint lane = __builtin_amdgcn_workitem_id_x();
  sums[lane] = spare[lane] = in[id()];
  __builtin_amdgcn_s_barrier();
  out[id()] = sums[63 - lane] + spare[lane ^ 1];
}

typedef struct { float weights[9]; int radius; } Filter;

__attribute__((work_group_size_hint(8, 8, 1)))
kernel void blur(Filter filter, global const float *in, global float *out) {
  float window[40];
  for (int i = 0; i < filter.radius; ++i) window[i % 40] = in[id() + i] * filter.weights[i % 9];
  out[id()] = window[filter.radius % 40] + __builtin_amdgcn_grid_size_y();
}

kernel void opaque(read_only image2d_t picture, sampler_t sampler, read_only pipe int queue, global int *out) { *out = 1; }

kernel void library_call(global uint *out) { out[get_global_id(0)] = get_local_size(1); }

kernel void prints(int value) { printf("value %d\n", value); }
