; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942
;
; On gfx942 and from gfx11 the hardware sets FLAT_SCRATCH. No
; scratch descriptor arrives, and no prologue is needed.
;
; Try: change gfx942 to gfx90a.

define amdgpu_kernel void @escape(ptr addrspace(1) %out) {
  %slot = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  store volatile i32 0, ptr %flat
  store volatile ptr %flat, ptr addrspace(1) %out
  ret void
}
