; In assembly you state the descriptor yourself, and the code
; must agree with it. This kernel does: out[item] = group.
;
; Try: change the offset of the load from 0x0 to 0x8.

  .amdgcn_target "amdgcn-amd-amdhsa--gfx900"
  .text
  .globl fill
  .p2align 8
  .type fill,@function
fill:
  s_load_dwordx2 s[4:5], s[0:1], 0x0
  v_lshlrev_b32 v0, 2, v0
  v_mov_b32 v1, s2
  s_waitcnt lgkmcnt(0)
  global_store_dword v0, v1, s[4:5]
  s_endpgm

  .rodata
  .p2align 6
  .amdhsa_kernel fill
    .amdhsa_kernarg_size 8
    .amdhsa_float_denorm_mode_32 3
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_next_free_vgpr 2
    .amdhsa_next_free_sgpr 6
  .end_amdhsa_kernel

  .amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: fill
    .symbol: fill.kd
    .args:
      - { .name: out, .offset: 0, .size: 8,
          .value_kind: global_buffer, .address_space: global }
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .max_flat_workgroup_size: 256
    .wavefront_size: 64
    .sgpr_count: 12
    .vgpr_count: 2
...
  .end_amdgpu_metadata
