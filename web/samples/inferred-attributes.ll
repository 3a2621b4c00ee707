; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942
;
; A kernel gets every input unless an "amdgpu-no-*" attribute
; says that it can do without. clang's optimiser infers those
; attributes. A front end that skips the pass pays for inputs
; that nothing reads.
;
; Try: add "amdgpu-no-dispatch-ptr" after nounwind.

define amdgpu_kernel void @fill(ptr addrspace(1) %out) nounwind {
  store i32 1, ptr addrspace(1) %out
  ret void
}
