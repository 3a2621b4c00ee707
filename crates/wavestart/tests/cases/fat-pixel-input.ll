; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030
; A fat pointer counts as two inputs, which shifts the next.
define amdgpu_ps void @main(ptr addrspace(7) %fat, float %next) {
  call void asm sideeffect "", "v"(float %next)
  ret void
}
