; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900 -mattr=+enable-flat-scratch
; The register map, merged with a user SGPR count from the front end; flat scratch from the table.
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

!amdgpu.pal.metadata.msgpack = !{!0}
!0 = !{!"\81\B0amdpal.pipelines\91\82\A4.api\A6Vulkan\AA.registers\81\CD\2E\13\02"}
