; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030
; The module's processor decides the reserved SGPRs and the ordering bits, even for another's function.
define amdgpu_kernel void @older() "target-cpu"="gfx900" {
  call void asm sideeffect "", "~{s14}"()
  ret void
}
