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

; An argument that does not wholly fit still takes SGPRs for the pieces that do.
define amdgpu_kernel void @half_of_wide(<8 x i32> inreg %a, <4 x i32> inreg %b, i128 inreg %c) {
  ret void
}

define amdgpu_kernel void @some_bytes(<64 x i8> inreg %a) {
  ret void
}

; Each bit takes a byte, so the next argument lies behind the last piece and is not preloaded.
define amdgpu_kernel void @overlapped(<8 x i1> inreg %a, i32 inreg %b) {
  ret void
}

define amdgpu_kernel void @fat(i32 inreg %a, { ptr addrspace(7), i32 } inreg %b) {
  ret void
}

; Unlike -O0, `optnone` does not keep hidden arguments from being preloaded.
define amdgpu_kernel void @hidden_optnone(ptr addrspace(1) inreg %out) noinline optnone {
  %block = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %count = load i32, ptr addrspace(4) %block
  store volatile i32 %count, ptr addrspace(1) %out
  ret void
}

; Only the ten bytes that hold its value are loaded.
define amdgpu_kernel void @extended_float(x86_fp80 inreg %a) {
  ret void
}
