; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx900
; amd_kernel_code_t, a real LDS size, and the descriptor through the implicit buffer pointer.
@tile = internal addrspace(3) global [130 x i32] poison

define amdgpu_kernel void @kernel(<8 x double> %wide) {
  %slot = alloca [5 x i32], addrspace(5)
  store volatile i32 1, ptr addrspace(5) %slot
  store volatile i32 1, ptr addrspace(3) @tile
  ret void
}

define amdgpu_cs void @compute(i32 inreg %table, <3 x i32> %id) {
  %slot = alloca [5 x i32], addrspace(5)
  store volatile i32 1, ptr addrspace(5) %slot
  store volatile i32 1, ptr addrspace(3) @tile
  ret void
}

define amdgpu_ps float @pixel(i32 inreg %table, <2 x float> %sample, <2 x float> %center) {
  %x = extractelement <2 x float> %center, i32 0
  ret float %x
}

define amdgpu_gs void @geometry() "amdgpu-git-ptr-high"="0x8000" {
  %slot = alloca i32, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %slot
  ret void
}
