; Loads and metadata that do not fit the kernarg segment.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1101"
.rodata
.p2align 6

.text
.p2align 8
.globl past
past:
  s_add_u32 s4, s0, 4
  s_addc_u32 s5, s1, 0
  s_load_b32 s6, s[4:5], 4 ; warning kernarg-bounds: offset 0x8
  s_endpgm
.rodata
.amdhsa_kernel past
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl used_tail
used_tail:
  s_load_b128 s[4:7], s[0:1], null
  v_mov_b32 v1, s6 ; warning kernarg-bounds: offset 0x8
  s_endpgm
.rodata
.amdhsa_kernel used_tail
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl overlap
overlap:
  s_endpgm
.rodata
.amdhsa_kernel overlap
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl overrun
overrun:
  s_endpgm
.rodata
.amdhsa_kernel overrun
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl old_layout
old_layout:
  s_endpgm
.rodata
.amdhsa_kernel old_layout
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: past
    .symbol: past.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: used_tail
    .symbol: used_tail.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: overlap
    .symbol: overlap.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 4, .value_kind: by_value, .name: a }
      - { .offset: 2, .size: 4, .value_kind: by_value, .name: b } ; warning argument-layout: overlaps `a`
  - .name: overrun
    .symbol: overrun.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 4, .size: 8, .value_kind: by_value } ; warning argument-layout fixed: ends past
  - .name: old_layout
    .symbol: old_layout.kd
    .kernarg_segment_size: 64
    .args:
      - { .offset: 0, .size: 4, .value_kind: by_value }
      - { .offset: 16, .size: 8, .value_kind: hidden_global_offset_y } ; warning hidden-layout: put it at 48
.end_amdgpu_metadata
