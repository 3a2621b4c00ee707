; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx908 --defsym TILES=3
.include "lib/allocate.inc"

.text
.p2align 8
.globl tiled_3
.altmacro
.macro LABEL stem, number
stem&_\number:
.endm
LABEL tiled, %TILES
.noaltmacro

ALLOCATE first
ALLOCATE sums, TILES * 4
.rept TILES
  .irpc lane, 0123
    v_mov_b32 v[sums + 4 * (TILES - 1) + \lane], 0
  .endr
.endr
.irp number, 2 4, 21
  s_mov_b32 s\number, 0
.endr
ADD_UP 1, 2 + 3, 4
.ifdef missing
  .error "not taken"
.elseif total == 10
  lds = total * 64
.else
  lds = 1
.endif
1: s_cbranch_scc0 1b
s_endpgm

.rodata
.p2align 6
.amdhsa_kernel tiled_3
  .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
  .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
  .amdhsa_group_segment_fixed_size lds
  .amdhsa_kernarg_size next_register
.end_amdhsa_kernel

; llvm-mc 22: tiled_3 80020000000000000d000000000000000000000000000000000000000000000000000000000000000000000000000000c300ac00800000000000000000000000
