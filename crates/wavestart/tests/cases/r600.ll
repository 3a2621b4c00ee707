; RUN: llc -mtriple=r600-- -mcpu=cayman
; LDS in dwords, and no prologue.
@tile = internal addrspace(3) global [130 x i32] poison

define amdgpu_kernel void @kernel() {
  store volatile i32 1, ptr addrspace(3) @tile
  ret void
}
