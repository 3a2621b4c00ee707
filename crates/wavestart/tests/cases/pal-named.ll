; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1200
; Named values of version 3.0, with dynamic VGPRs.
@tile = internal addrspace(3) global [130 x i32] poison

define amdgpu_cs void @compute(i32 inreg %table, <3 x i32> %id) "amdgpu-dynamic-vgpr-block-size"="16" {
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

!amdgpu.pal.metadata.msgpack = !{!0}
!0 = !{!"\82\B0amdpal.pipelines\91\81\B0.hardware_stages\81\A3.cs\81\AF.wavefront_size\20\AEamdpal.version\92\03\00"}
