; Kernels that the runtime cannot find, or that the hardware enters in the wrong place.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.rodata
.p2align 6

.text
.p2align 8
  s_nop 0
.globl late
late: ; error alignment fixed: 4 bytes past
  s_endpgm
.rodata
.amdhsa_kernel late
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
private: ; warning kernel-symbol fixed: not exported
  s_endpgm
.rodata
.amdhsa_kernel private
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl misnamed
misnamed:
  s_endpgm
.rodata
.amdhsa_kernel misnamed
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl mid_body
mid_body:
  .rept 70
    s_mov_b32 s8, s2
  .endr
  s_endpgm
.rodata
.amdhsa_kernel mid_body
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_user_sgpr_kernarg_preload_length 1 ; warning missing-preload-header: no header
.end_amdhsa_kernel

.text
.p2align 8
.globl short
short:
  s_endpgm
.rodata
.amdhsa_kernel short
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_user_sgpr_kernarg_preload_length 1 ; error missing-preload-header: past the end
.end_amdhsa_kernel

.text
.p2align 8
.globl greedy
greedy:
  s_trap 2
.fill 63, 4, 0xbf800000
  s_endpgm
.rodata
.amdhsa_kernel greedy
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_preload_length 3 ; warning kernarg-bounds: up to byte 12
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: late
    .symbol: late.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: private
    .symbol: private.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: misnamed
    .symbol: misnamed ; error kernel-symbol fixed: `misnamed.kd`
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: mid_body
    .symbol: mid_body.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: short
    .symbol: short.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: greedy
    .symbol: greedy.kd
    .kernarg_segment_size: 8
.end_amdgpu_metadata
