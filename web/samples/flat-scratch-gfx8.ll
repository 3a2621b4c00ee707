; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803
;
; A flat pointer into the stack needs FLAT_SCRATCH. On gfx7
; and gfx8 it holds a size, and an offset in units of 256 bytes.
;
; Try: change gfx803 to gfx900.

define amdgpu_kernel void @escape(ptr addrspace(1) %out) {
  %slot = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  store volatile i32 0, ptr %flat
  store volatile ptr %flat, ptr addrspace(1) %out
  ret void
}
