; The descriptor, the metadata and the code say different things.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
.rodata
.p2align 6

.text
.p2align 8
.globl kernargs
kernargs:
  s_endpgm
.rodata
.amdhsa_kernel kernargs
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 4 ; warning kernarg-size-mismatch fixed: is 4
.end_amdhsa_kernel

.text
.p2align 8
.globl lds
lds:
  s_endpgm
.rodata
.amdhsa_kernel lds
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_group_segment_fixed_size 512 ; warning lds-mismatch fixed: is 512
.end_amdhsa_kernel

.text
.p2align 8
.globl waves
waves:
  s_endpgm
.rodata
.amdhsa_kernel waves
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_wavefront_size32 0 ; warning wave-size-mismatch fixed: waves of 64
.end_amdhsa_kernel

.text
.p2align 8
.globl scratch_off
scratch_off:
  s_endpgm
.rodata
.amdhsa_kernel scratch_off
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_private_segment_fixed_size 16 ; warning scratch-mismatch fixed: ENABLE_PRIVATE_SEGMENT
.end_amdhsa_kernel

.text
.p2align 8
.globl no_scratch
no_scratch:
  scratch_load_b32 v1, off, off ; warning scratch-mismatch: no private segment
  s_endpgm
.rodata
.amdhsa_kernel no_scratch
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl few_user_sgprs
few_user_sgprs:
  s_endpgm
.rodata
.amdhsa_kernel few_user_sgprs
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_user_sgpr_count 1 ; error user-sgpr-limits fixed: take 2
.end_amdhsa_kernel

.text
.p2align 8
.globl many_user_sgprs
many_user_sgprs:
  s_endpgm
.rodata
.amdhsa_kernel many_user_sgprs
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_user_sgpr_count 17 ; error user-sgpr-limits fixed: at most 16
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: kernargs
    .symbol: kernargs.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: lds
    .symbol: lds.kd
    .kernarg_segment_size: 8
    .group_segment_fixed_size: 256
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: waves
    .symbol: waves.kd
    .kernarg_segment_size: 8
    .wavefront_size: 32
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: scratch_off
    .symbol: scratch_off.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: no_scratch
    .symbol: no_scratch.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: few_user_sgprs
    .symbol: few_user_sgprs.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: many_user_sgprs
    .symbol: many_user_sgprs.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
.end_amdgpu_metadata
