; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx942
; With VGPR arguments, LLVM counts a shader's AGPRs twice.
define amdgpu_vs void @vertex(float %x) {
  call void asm sideeffect "", "~{v21},~{a17}"()
  ret void
}
