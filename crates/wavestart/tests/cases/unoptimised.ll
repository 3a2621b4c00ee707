; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O0
; Nothing is promoted or deleted, and constants keep their long encoding.
declare void @elsewhere()

define amdgpu_kernel void @kept(i32 %n) {
  %unused = alloca i64, addrspace(5)
  %table = alloca [4 x i32], addrspace(5)
  store i32 %n, ptr addrspace(5) %table
  call void @elsewhere()
  ret void
}
