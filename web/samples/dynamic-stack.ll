; RUN: opt -passes=amdgpu-attributor | llc -mcpu=gfx900
;
; A stack that grows at run time still has a known minimum.
; From code object v5 the descriptor gives that minimum and
; sets a flag. v4 has no flag, so LLVM adds a guess.
;
; Try: change "i32 %n, addr" to "i32 4, addr". The two agree.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @grow(i32 %n) {
  %fixed = alloca [16 x i32], addrspace(5)
  store volatile i32 0, ptr addrspace(5) %fixed
  %grown = alloca i32, i32 %n, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %grown
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
