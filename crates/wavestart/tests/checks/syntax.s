; Mistakes that the assembler refuses too. Reading goes on after each.
.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
.text
.p2align 8
.globl k
v_sum = 3
k:
  v_mov_b32 v[v_smu], 0 ; error unknown-name: Is `v_sum` meant?
  half = 1 / (v_sum - 3) ; error syntax: divides by zero
k: ; error syntax: already defined
  s_endpgm
.endif ; error syntax: has no `.if`
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
  .amdhsa_accum_offset 6 ; error accum-offset fixed: multiple of 4
  .amdhsa_kernarg_szie 8 ; error unknown-name fixed: `.amdhsa_kernarg_size`
  .amdhsa_ieee_mode 2 ; error limit: holds at most 1
  .amdhsa_wavefront_size32 1 ; error syntax: does not take
  .amdhsa_group_segment_fixed_size 1 << 32 ; error limit: holds at most
  .amdhsa_next_free_vgpr 8 ; error syntax: already has
.end_amdhsa_kernel
