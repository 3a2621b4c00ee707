; RUN: opt -passes=amdgpu-attributor | llc -mcpu=gfx90a
;
; On gfx90a, VGPRs and AGPRs come out of one file of 512, so
; both count against occupancy. The empty assembly stands in
; for a body that uses 68 VGPRs and 64 AGPRs.
;
; Try: change v67 to v63, and another wave fits.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @matmul() #0 {
  call void asm sideeffect "", "~{v67},~{a63}"()
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,256" }
