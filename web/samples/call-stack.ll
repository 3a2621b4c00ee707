; RUN: opt -passes=amdgpu-attributor | llc -mcpu=gfx90a
;
; A kernel answers for all that it calls: scratch for the
; deepest chain of frames, and each input that a callee reads.
;
; Try: change id.y to id.z in @leaf.
; Try: delete the first norecurse.

target triple = "amdgcn-amd-amdhsa"

define internal void @leaf() noinline norecurse {
  %small = alloca [8 x i32], addrspace(5)
  %row = call i32 @llvm.amdgcn.workgroup.id.y()
  store volatile i32 %row, ptr addrspace(5) %small
  ret void
}

define internal void @branch() noinline norecurse {
  %large = alloca [32 x i32], addrspace(5)
  store volatile i32 0, ptr addrspace(5) %large
  call void @leaf()
  ret void
}

define amdgpu_kernel void @root() {
  %own = alloca [4 x i32], addrspace(5)
  store volatile i32 0, ptr addrspace(5) %own
  call void @branch()
  ret void
}
