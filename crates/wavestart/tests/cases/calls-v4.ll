; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906
; Recursion, aliases, tail calls, realignment and a removed intrinsic, with v4's guesses.
declare void @llvm.amdgcn.buffer.store.f32(float, <4 x i32>, i32, i32, i1, i1)

@other_name = alias void (), ptr @aligned

define void @aligned() norecurse {
  %slot = alloca i32, align 128, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %slot
  call void asm sideeffect "", "~{v39}"()
  ret void
}

define void @jumps() norecurse {
  tail call void @aligned()
  ret void
}

define void @walk() {
  call void @walk()
  ret void
}

define amdgpu_kernel void @chain() {
  call void @jumps()
  ret void
}

define amdgpu_kernel void @aliased() {
  call void @other_name()
  ret void
}

define amdgpu_kernel void @recursive(i32 %n) {
  %sized = alloca i8, i32 %n, addrspace(5)
  store volatile i8 1, ptr addrspace(5) %sized
  call void @walk()
  ret void
}

define amdgpu_kernel void @removed() {
  call void @llvm.amdgcn.buffer.store.f32(float 0.0, <4 x i32> poison, i32 0, i32 0, i1 false, i1 false)
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 400}
