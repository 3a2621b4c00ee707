; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900
;
; On AMDPAL, a shader loads its scratch descriptor from the
; global information table: a compute shader from offset 0x10,
; the others from 0. From gfx9 a hull shader is merged with the
; stage before it, and finds the table's address in s8.
;
; Try: add "amdgpu-git-ptr-high"="0x1234" after a nounwind.

define amdgpu_cs void @compute() nounwind {
  %slot = alloca [4 x i32], addrspace(5)
  store volatile i32 0, ptr addrspace(5) %slot
  ret void
}

define amdgpu_hs void @hull() nounwind {
  %slot = alloca [4 x i32], addrspace(5)
  store volatile i32 0, ptr addrspace(5) %slot
  ret void
}
