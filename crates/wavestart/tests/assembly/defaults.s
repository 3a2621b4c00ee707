; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1030 -mattr=+wavefrontsize64,+cumode
; With no directive, the wave size and the placement come from the features.
.rodata
.amdhsa_kernel plain
  .amdhsa_next_free_vgpr 17
  .amdhsa_next_free_sgpr 40
.end_amdhsa_kernel
.amdhsa_kernel narrow
  .amdhsa_next_free_vgpr 17
  .amdhsa_next_free_sgpr 40
  .amdhsa_wavefront_size32 1
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_user_sgpr_dispatch_id 1
  .amdhsa_user_sgpr_private_segment_size 1
.end_amdhsa_kernel

; llvm-mc 22: plain 0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400acc0800000000000000000000000
; llvm-mc 22: narrow 0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000200acc08e0000005104000000000000
