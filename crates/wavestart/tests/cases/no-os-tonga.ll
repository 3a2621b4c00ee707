; RUN: llc -mtriple=amdgcn-- -mcpu=tonga
; The 36-byte header, the descriptor from relocations, and 96 SGPRs.
@tile = internal addrspace(3) global [130 x i32] poison

define amdgpu_kernel void @kernel(<8 x double> %wide) {
  %slot = alloca [5 x i32], addrspace(5)
  store volatile i32 1, ptr addrspace(5) %slot
  store volatile i32 1, ptr addrspace(3) @tile
  ret void
}
