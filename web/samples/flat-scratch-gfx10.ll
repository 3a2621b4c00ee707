; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030
;
; On gfx10, FLAT_SCRATCH is a hardware register and no longer
; a pair of SGPRs, so the prologue writes it with s_setreg.
;
; Try: change gfx1030 to gfx1100.

define amdgpu_kernel void @escape(ptr addrspace(1) %out) {
  %slot = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  store volatile i32 0, ptr %flat
  store volatile ptr %flat, ptr addrspace(1) %out
  ret void
}
