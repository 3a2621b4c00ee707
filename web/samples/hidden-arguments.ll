; RUN: opt -passes=amdgpu-attributor | llc -mcpu=gfx900
;
; Hidden arguments moved between code object versions. The
; hostcall buffer is 80 bytes in from v5, and 24 in v4. What
; the kernel declares is inferred from the offset that it reads.
;
; Try: change 80 to 24, and v4 declares the buffer instead.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @report(ptr addrspace(1) %out) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %slot = getelementptr i8, ptr addrspace(4) %hidden, i64 80
  %buffer = load i64, ptr addrspace(4) %slot
  store i64 %buffer, ptr addrspace(1) %out
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
