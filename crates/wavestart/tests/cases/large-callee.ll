; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx701
; The spare dword goes first, where padding has room for it.
define void @large() noinline optnone {
  %small = alloca [2 x i32], align 4, addrspace(5)
  %big = alloca [1100 x i32], align 16, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %small
  store volatile i32 1, ptr addrspace(5) %big
  ret void
}

define amdgpu_kernel void @k() {
  call void @large()
  ret void
}
