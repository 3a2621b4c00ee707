; Registers past what the descriptor asks for.
.amdgcn_target "amdgcn-amd-amdhsa--gfx950"
.rodata
.p2align 6

.text
.p2align 8
.globl vector
vector:
  v_mov_b32 v[4 + 5], 0 ; error register-allocation fixed: `v9`
  s_endpgm
.rodata
.amdhsa_kernel vector
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl accumulator
accumulator:
  v_accvgpr_write_b32 a8, 0 ; error register-allocation fixed: leaves 8 AGPRs
  s_endpgm
.rodata
.amdhsa_kernel accumulator
  .amdhsa_next_free_vgpr 16
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl split
split:
  v_mov_b32 v8, 0 ; warning register-allocation fixed: same register as an AGPR
  v_accvgpr_write_b32 a0, 0
  s_endpgm
.rodata
.amdhsa_kernel split
  .amdhsa_next_free_vgpr 16
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl scalar
scalar:
  s_mov_b64 s[40:41], 0 ; error register-allocation fixed: `s[40:41]`
  s_endpgm
.rodata
.amdhsa_kernel scalar
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl rounded
rounded:
  v_mov_b32 v6, 0 ; note register-allocation fixed: rounded up
  s_endpgm
.rodata
.amdhsa_kernel rounded
  .amdhsa_next_free_vgpr 5
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl as_words
as_words:
  ; v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[0:1], 0
  v_mov_b32 v1, 0
  .long 0xd3cd8000, 0x02020100 ; error register-allocation fixed: `a[0:3]`
  s_endpgm
.rodata
.amdhsa_kernel as_words
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: vector
    .symbol: vector.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: accumulator
    .symbol: accumulator.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: split
    .symbol: split.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: scalar
    .symbol: scalar.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: rounded
    .symbol: rounded.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: as_words
    .symbol: as_words.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
.end_amdgpu_metadata
