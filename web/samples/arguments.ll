; RUN: opt -passes=amdgpu-attributor | llc -mcpu=gfx90a
;
; Each argument starts at a multiple of its alignment, and the
; hidden arguments follow. blockDim.x is 12 bytes into those,
; so its offset depends on everything before it.
;
; Try: change the i8 to an i64. It takes up the padding.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @block_size(
    i8 %flag, ptr addrspace(1) %out, i16 %count, <4 x float> %colour) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr i8, ptr addrspace(4) %hidden, i64 12
  %size = load i16, ptr addrspace(4) %field
  store i16 %size, ptr addrspace(1) %out
  ret void
}
