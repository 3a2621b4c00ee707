; Inputs that the code expects and the descriptor does not enable.
.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.rodata
.p2align 6

.text
.p2align 8
.globl no_y
no_y:
  s_mul_i32 s4, s2, s3 ; warning unset-register fixed: workgroup id Y
  s_endpgm
.rodata
.amdhsa_kernel no_y
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl no_item_y
no_item_y:
  v_add_u32 v2, v0, v1 ; warning unset-register fixed: work-item id Y
  s_endpgm
.rodata
.amdhsa_kernel no_item_y
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl unpacked
unpacked:
  v_bfe_u32 v2, v0, 10, 10 ; warning unset-register: does not pack
  s_endpgm
.rodata
.amdhsa_kernel unpacked
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_vgpr_workitem_id 1
.end_amdhsa_kernel

.text
.p2align 8
.globl no_pointer
no_pointer:
  s_load_dword s4, s[0:1], 0 ; warning unset-register fixed: kernarg segment pointer is not passed
  s_endpgm
.rodata
.amdhsa_kernel no_pointer
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

.text
.p2align 8
.globl moved
moved:
  s_load_dword s8, s[0:1], 0 ; warning wrong-pointer fixed: is in `s[4:5]`
  s_endpgm
.rodata
.amdhsa_kernel moved
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_user_sgpr_private_segment_buffer 1
.end_amdhsa_kernel

.text
.p2align 8
.globl packet
packet:
  s_load_dwordx2 s[8:9], s[0:1], 0 ; warning wrong-pointer fixed: dispatch pointer
  s_endpgm
.rodata
.amdhsa_kernel packet
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_user_sgpr_dispatch_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl never
never:
  v_add_u32 v2, v0, v5 ; warning unset-register: `v5`
  global_store_dword v0, v2, s[0:1]
  s_endpgm
.rodata
.amdhsa_kernel never
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl padded
padded:
  v_mov_b32 v1, s0 ; warning unset-register fixed: is in `s4`
  s_endpgm
.rodata
.amdhsa_kernel padded
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_count 4
.end_amdhsa_kernel

.text
.p2align 8
.globl no_wave_offset
no_wave_offset:
  s_add_u32 s0, s0, s5 ; warning unset-register fixed: scratch wave offset
  s_endpgm
.rodata
.amdhsa_kernel no_wave_offset
  .amdhsa_private_segment_fixed_size 16 ; warning scratch-mismatch: is 0
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_private_segment_buffer 1
.end_amdhsa_kernel

.text
.p2align 8
.globl no_scratch
no_scratch:
  buffer_store_dword v0, off, s[0:3], 0 ; warning scratch-mismatch: no private segment
  s_endpgm
.rodata
.amdhsa_kernel no_scratch
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_private_segment_buffer 1
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: no_y
    .symbol: no_y.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: no_item_y
    .symbol: no_item_y.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: unpacked
    .symbol: unpacked.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: no_pointer
    .symbol: no_pointer.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: moved
    .symbol: moved.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: packet
    .symbol: packet.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: never
    .symbol: never.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: padded
    .symbol: padded.kd
  - .name: no_wave_offset
    .symbol: no_wave_offset.kd
  - .name: no_scratch
    .symbol: no_scratch.kd
.end_amdgpu_metadata
