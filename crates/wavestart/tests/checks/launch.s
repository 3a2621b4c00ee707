; What the processor cannot give, and what a launch must know.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.rodata
.p2align 6

.text
.p2align 8
.globl lds
lds:
  s_endpgm
.rodata
.amdhsa_kernel lds
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_group_segment_fixed_size 65537 ; error resource-limit: at most 65536
.end_amdhsa_kernel

.text
.p2align 8
.globl scratch
scratch:
  s_endpgm
.rodata
.amdhsa_kernel scratch
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_enable_private_segment 1
  .amdhsa_private_segment_fixed_size 200000 ; error resource-limit: at most 131056
.end_amdhsa_kernel

.text
.p2align 8
.globl required
required:
  s_endpgm
.rodata
.amdhsa_kernel required
  .amdhsa_next_free_vgpr 264 ; error workgroup-fit: holds 256
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 256
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl allowed
allowed:
  s_endpgm
.rodata
.amdhsa_kernel allowed
  .amdhsa_next_free_vgpr 136 ; warning workgroup-fit: holds 768
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 136
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl step
step:
  s_endpgm
.rodata
.amdhsa_kernel step
  .amdhsa_next_free_vgpr 130 ; note occupancy-step: 4 waves
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 132
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl stack
stack:
  s_endpgm
.rodata
.amdhsa_kernel stack
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_uses_dynamic_stack 1 ; note stack-at-launch: only a minimum
.end_amdhsa_kernel

.text
.p2align 8
.globl hostcall
hostcall:
  s_endpgm
.rodata
.amdhsa_kernel hostcall
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl unsized
unsized: ; note unsized-lds: declares none
  ds_write_b32 v0, v0
  s_endpgm
.rodata
.amdhsa_kernel unsized
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl too_wide
too_wide:
  s_endpgm
.rodata
.amdhsa_kernel too_wide
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
.end_amdhsa_kernel

.text
.p2align 8
.globl too_wide_required
too_wide_required:
  s_endpgm
.rodata
.amdhsa_kernel too_wide_required
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 8
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: lds
    .symbol: lds.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: scratch
    .symbol: scratch.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: required
    .symbol: required.kd
    .kernarg_segment_size: 8
    .reqd_workgroup_size: [16, 32, 1]
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: allowed
    .symbol: allowed.kd
    .kernarg_segment_size: 8
    .max_flat_workgroup_size: 1024
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: step
    .symbol: step.kd
    .kernarg_segment_size: 8
    .max_flat_workgroup_size: 256
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: stack
    .symbol: stack.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: hostcall
    .symbol: hostcall.kd
    .kernarg_segment_size: 256
    .args:
      - { .offset: 80, .size: 8, .value_kind: hidden_hostcall_buffer } ; note hostcall: PCIe
  - .name: unsized
    .symbol: unsized.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: too_wide
    .symbol: too_wide.kd
    .max_flat_workgroup_size: 2048 ; warning workgroup-fit fixed: more than 1024
  - .name: too_wide_required
    .symbol: too_wide_required.kd
    .reqd_workgroup_size: [64, 32, 1] ; warning workgroup-fit: at most 1024
.end_amdgpu_metadata
