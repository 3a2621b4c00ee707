; Correct code that a simpler check would flag.
.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
.rodata
.p2align 6

.text
.p2align 8
.globl one_path_sets_it
one_path_sets_it:
  s_cbranch_scc0 .Lskip
  s_mov_b32 s7, 1
.Lskip:
  v_mov_b32 v1, s7
  s_endpgm
.rodata
.amdhsa_kernel one_path_sets_it
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl set_on_the_way_back
set_on_the_way_back:
.Lloop:
  v_cndmask_b32 v2, 0, v3, vcc
  v_mov_b32 v3, v2
  s_cbranch_vccz .Lloop
  s_endpgm
.rodata
.amdhsa_kernel set_on_the_way_back
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl widened_load
widened_load:
  s_load_dwordx4 s[4:7], s[0:1], 0
  global_store_dword v0, v0, s[4:5]
  s_endpgm
.rodata
.amdhsa_kernel widened_load
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl another_pointer
another_pointer:
  s_load_dwordx2 s[0:1], s[0:1], 0
  s_load_dword s4, s[0:1], 0x400
  s_endpgm
.rodata
.amdhsa_kernel another_pointer
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl carry
carry:
  v_add_co_u32 v1, s[4:5], v0, v0
  v_addc_co_u32 v2, vcc, 0, v1, s[4:5]
  s_endpgm
.rodata
.amdhsa_kernel carry
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl computed_jump
computed_jump:
  s_getpc_b64 s[4:5]
  s_add_u32 s4, s4, 12
  s_setpc_b64 s[4:5]
  v_mov_b32 v1, s9
  s_endpgm
  s_mov_b32 s9, 0
  s_endpgm
.rodata
.amdhsa_kernel computed_jump
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl dead_code
dead_code:
  s_endpgm
  v_mov_b32 v99, s99
  s_endpgm
.rodata
.amdhsa_kernel dead_code
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl unknown
unknown:
  v_frobnicate_b32 v1, v2 ; note checks-skipped: `unset-register`
  v_mov_b32 v3, v4
  s_endpgm
.rodata
.amdhsa_kernel unknown
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl sums_past_the_split
sums_past_the_split:
  v_mfma_f32_4x4x1f32 v[8:11], v0, v0, 0 ; note register-allocation: looks meant
  s_endpgm
.rodata
.amdhsa_kernel sums_past_the_split
  .amdhsa_next_free_vgpr 16
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl header
header:
  s_load_dwordx2 s[2:3], s[0:1], 0
  s_waitcnt lgkmcnt(0)
  s_branch .Lbody
  .p2align 8
.Lbody:
  global_store_dword v0, v0, s[2:3]
  s_endpgm
.rodata
.amdhsa_kernel header
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_user_sgpr_kernarg_preload_length 2
.end_amdhsa_kernel

.text
.p2align 8
.globl partial_block
partial_block:
  s_endpgm
.rodata
.amdhsa_kernel partial_block
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl idle_flat_scratch
idle_flat_scratch:
  s_add_u32 flat_scratch_lo, s0, s3
  s_addc_u32 flat_scratch_hi, s1, 0
  s_endpgm
.rodata
.amdhsa_kernel idle_flat_scratch
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_flat_scratch_init 1
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: one_path_sets_it
    .symbol: one_path_sets_it.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: set_on_the_way_back
    .symbol: set_on_the_way_back.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: widened_load
    .symbol: widened_load.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: another_pointer
    .symbol: another_pointer.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: carry
    .symbol: carry.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: computed_jump
    .symbol: computed_jump.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: dead_code
    .symbol: dead_code.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: unknown
    .symbol: unknown.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: sums_past_the_split
    .symbol: sums_past_the_split.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: header
    .symbol: header.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: partial_block
    .symbol: partial_block.kd
    .kernarg_segment_size: 32
    .args:
      - { .offset: 0, .size: 9, .value_kind: by_value }
      - { .offset: 9, .size: 1, .value_kind: hidden_none }
      - { .offset: 24, .size: 8, .value_kind: hidden_global_offset_x }
  - .name: idle_flat_scratch
    .symbol: idle_flat_scratch.kd
.end_amdgpu_metadata
