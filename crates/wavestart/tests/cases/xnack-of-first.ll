; RUN: llc -mtriple=amdgcn-- -mcpu=gfx900
; The first function's processor has no XNACK, so no function of the module reserves its mask.
define amdgpu_kernel void @first() "target-cpu"="tahiti" {
  ret void
}

define amdgpu_kernel void @second() {
  call void asm sideeffect "", "~{s5}"()
  ret void
}
