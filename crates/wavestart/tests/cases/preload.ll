; RUN: opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -passes=amdgpu-attributor | llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942
; Preloading mirrors the segment, stops when SGPRs run out, and goes on to loaded hidden arguments.
define amdgpu_kernel void @packed(i8 inreg %a, i16 inreg %b, <3 x i32> inreg %c, { i8, i64 } inreg %d, i32 %left) {
  ret void
}

define amdgpu_kernel void @too_many(<8 x i32> inreg %a, <8 x i32> inreg %b) {
  ret void
}

define amdgpu_kernel void @hidden(ptr addrspace(1) inreg %out) {
  %block = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr i8, ptr addrspace(4) %block, i64 12
  %size = load i16, ptr addrspace(4) %field
  store i16 %size, ptr addrspace(1) %out
  ret void
}
