; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
;
; From gfx9, FLAT_SCRATCH is a 64-bit address: the base that
; the launch supplies, plus the offset of this wave.
;
; Try: change gfx900 to gfx1030.

define amdgpu_kernel void @escape(ptr addrspace(1) %out) {
  %slot = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  store volatile i32 0, ptr %flat
  store volatile ptr %flat, ptr addrspace(1) %out
  ret void
}
