; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1201
; Variables that kernels share through calls form a block; dynamic LDS aligns the end.
@common = internal addrspace(3) global [5 x i32] poison
@rare = internal addrspace(3) global [3 x i8] poison
@own = internal addrspace(3) global [9 x double] poison, align 32
@dynamic = external addrspace(3) global [0 x float], align 64

define internal void @uses_common() norecurse {
  store volatile i32 1, ptr addrspace(3) @common
  ret void
}

define internal void @uses_rare() norecurse {
  store volatile i8 1, ptr addrspace(3) @rare
  call void @uses_common()
  ret void
}

define amdgpu_kernel void @first() {
  call void @uses_rare()
  ret void
}

define amdgpu_kernel void @second() {
  call void @uses_rare()
  store volatile i8 1, ptr addrspace(3) @own
  ret void
}

define amdgpu_kernel void @third() {
  call void @uses_common()
  store volatile i8 1, ptr addrspace(3) @dynamic
  ret void
}
