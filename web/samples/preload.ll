; RUN: opt -passes=amdgpu-attributor | llc -mcpu=gfx942
;
; Leading inreg arguments arrive in user SGPRs, which saves the
; first load. Firmware that cannot preload starts 256 bytes
; earlier, at a header that loads them the slow way.
;
; Try: delete the second inreg.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @scale(
    ptr addrspace(1) inreg %out, float inreg %factor, float %value) {
  %scaled = fmul float %factor, %value
  store float %scaled, ptr addrspace(1) %out
  ret void
}
