; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
; An inlined call needs no stack, unless its types disagree with the callee's.
define i32 @small(i32 %n) alwaysinline {
  ret i32 %n
}

define amdgpu_kernel void @inlined(ptr addrspace(1) %out) {
  %value = call i32 @small(i32 1)
  store <2 x i32> <i32 1, i32 2>, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @mismatched() {
  %value = call float @small(i32 1)
  ret void
}
