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

; The inliner runs all the same, and leaves out an array that only unreachable code uses.
define internal void @inlined(i32 %n) alwaysinline {
  %dropped = alloca [70 x i32], addrspace(5)
  %pinned = alloca i64, addrspace(5)
  store volatile i64 1, ptr addrspace(5) %pinned
  br i1 false, label %never, label %done
never:
  store volatile i32 %n, ptr addrspace(5) %dropped
  br label %done
done:
  ret void
}

define amdgpu_kernel void @pruned(i32 %n) {
  call void @inlined(i32 %n)
  ret void
}
