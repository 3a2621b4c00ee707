; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx700
;
; On AMDHSA, the LDS size field of COMPUTE_PGM_RSRC2 is 0
; however much LDS the kernel has: the command processor fills
; it in at dispatch. Under Mesa the compiler does.
;
; Try: change 300 to 400. Only Mesa's field follows.

@counts = internal addrspace(3) global [300 x i32] poison

define amdgpu_kernel void @count(i32 %value) {
  store volatile i32 %value, ptr addrspace(3) @counts
  ret void
}
