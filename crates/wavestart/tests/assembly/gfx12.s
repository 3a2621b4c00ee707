.amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
.text
k:
  s_mov_b32 s0, 0x12345
  s_load_b32 s0, s[0:1], 0
  s_endpgm
.Lend:
.rodata
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 300
  .amdhsa_next_free_sgpr 10
  .amdhsa_user_sgpr_count 32
  .amdhsa_named_barrier_count 2
  .amdhsa_round_robin_scheduling 1
  .amdhsa_inst_pref_size 9
.end_amdhsa_kernel

; llvm-mc 22: k 00000000000000000000000000000000000000000000000000000000000000000000000000000000000000009080000012002cc0c00000000004000000000000
