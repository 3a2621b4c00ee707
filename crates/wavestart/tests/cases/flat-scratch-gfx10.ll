; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -mattr=+enable-flat-scratch,+wavefrontsize64,+cumode,-xnack
; A hardware register holds flat scratch, and the stack pointer counts for one lane.
declare void @elsewhere()

define amdgpu_kernel void @calls() "frame-pointer"="all" {
  %slot = alloca [600 x i32], align 64, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %slot
  call void @elsewhere()
  ret void
}
