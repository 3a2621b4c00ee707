; RUN: llc -mtriple=amdgcn-- -mcpu=gfx1100
; Linked and constant LDS, no code at all, a late alloca, and recursion that cannot be inlined.
@linked = addrspace(3) global [300 x i32] poison
@unwritten = internal addrspace(3) constant [300 x i32] poison

define void @again() alwaysinline {
  %slot = alloca [9 x i32], addrspace(5)
  store volatile i32 1, ptr addrspace(5) %slot
  call void @again()
  ret void
}

define amdgpu_cs void @external_variable() {
  store volatile i32 1, ptr addrspace(3) @linked
  ret void
}

define amdgpu_kernel void @constant_variable() "amdgpu-implicitarg-num-bytes"="8" {
  %value = load volatile i32, ptr addrspace(3) @unwritten
  ret void
}

define amdgpu_kernel void @nothing() {
  unreachable
}

define amdgpu_kernel void @late() "no-realign-stack" {
  br label %next
next:
  %slot = alloca i32, align 256, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %slot
  ret void
}

define amdgpu_kernel void @recursive() {
  call void @again()
  ret void
}
