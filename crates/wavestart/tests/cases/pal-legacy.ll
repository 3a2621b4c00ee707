; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030
; The legacy key-value form: registers and counts are ORed with the front end's.
@tile = internal addrspace(3) global [130 x i32] poison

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

!amdgpu.pal.metadata = !{!0}
!0 = !{i32 11794, i32 1024, i32 268435482, i32 7, i32 268435495, i32 64}
