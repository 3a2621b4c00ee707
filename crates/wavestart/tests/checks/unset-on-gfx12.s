; Code that was moved from an older processor.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1200"
.rodata
.p2align 6

.text
.p2align 8
.globl group
group:
  s_lshl_b32 s4, s2, 6 ; warning unset-register fixed: `ttmp9`
  s_endpgm
.rodata
.amdhsa_kernel group
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel

.text
.p2align 8
.globl item
item:
  image_load v3, v0, s[0:7] dmask:0x1 dim:SQ_RSRC_IMG_1D a16
  v_dual_mov_b32 v4, v0 :: v_dual_mov_b32 v5, v2 ; warning unset-register: bits 20 to 29
  s_endpgm
.rodata
.amdhsa_kernel item
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_vgpr_workitem_id 2
.end_amdhsa_kernel

.text
.p2align 8
.globl masks
masks:
  v_cmp_eq_u32 vcc_lo, 0, v0 ; warning wave-size-mismatch fixed: wave32
  s_endpgm
.rodata
.amdhsa_kernel masks
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_wavefront_size32 0
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: group
    .symbol: group.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: item
    .symbol: item.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
  - .name: masks
    .symbol: masks.kd
    .kernarg_segment_size: 8
    .args:
      - { .offset: 0, .size: 8, .value_kind: global_buffer, .name: out }
.end_amdgpu_metadata
