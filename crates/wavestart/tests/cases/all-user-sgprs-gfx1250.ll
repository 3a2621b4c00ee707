; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250
; LLVM writes a count of 32 as 0.
define amdgpu_kernel void @full(<16 x i32> inreg %a, <8 x i32> inreg %b) {
  ret void
}
