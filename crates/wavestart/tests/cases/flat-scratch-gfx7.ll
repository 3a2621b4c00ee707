; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=kaveri
; Before gfx9, flat scratch is a size and an offset, and global accesses are flat too.
define amdgpu_kernel void @flat(ptr %anywhere) {
  %slot = alloca [6 x i32], addrspace(5)
  store volatile i32 1, ptr addrspace(5) %slot
  store volatile i32 1, ptr %anywhere
  ret void
}

define amdgpu_kernel void @global_only(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
