.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.set twice, 1
.set early, later + twice   // The first value of each counts.
.set twice, 100
.rodata
.amdhsa_kernel operators
  .amdhsa_group_segment_fixed_size (1 + 2 & 6) + (3 < 4 && 2) + -(5 == 5) + (-8 >> 60) + 7 / -2 + 017 + 0b101 + 'a'
  .amdhsa_private_segment_fixed_size early * 4 + twice + (6 ! -2) + !0 + ~-3 + 9 % 4
  .amdhsa_enable_private_segment or(0, 0, later > 0) & 1
  .amdhsa_kernarg_size .amdgcn.gfx_generation_number * 100 + .amdgcn.gfx_generation_minor * 10 + .amdgcn.gfx_generation_stepping
  .amdhsa_next_free_vgpr max(totalnumvgprs("k x.num_agpr", vgprs), 1, 0)
  .amdhsa_next_free_sgpr 30 + extrasgprs(1, 0, 1) /* in the middle */ - 1
  .amdhsa_accum_offset alignto(vgprs, 4)
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_user_sgpr_kernarg_preload_length 3
  .amdhsa_user_sgpr_kernarg_preload_offset 2
.end_amdhsa_kernel
later = 7
later = 9
vgprs = 21
.set "k x.num_agpr", 10

; llvm-mc 22: operators 860000008f000000ae0300000000000000000000000000000000000000000000000000000000000000000000050000004401ac008b0000000800030100000000
