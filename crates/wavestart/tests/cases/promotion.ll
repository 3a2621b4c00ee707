; RUN: opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -passes=amdgpu-attributor | llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
; An array goes to registers, a small struct to LDS, and a dead one still switches inputs on.
define amdgpu_kernel void @to_registers(ptr addrspace(1) %out, i32 %n) {
  %table = alloca [4 x i32], addrspace(5)
  store i32 %n, ptr addrspace(5) %table
  %at = getelementptr inbounds i32, ptr addrspace(5) %table, i32 %n
  %value = load i32, ptr addrspace(5) %at
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @to_lds(ptr addrspace(1) %out, i32 %n) {
  %pair = alloca { i32, float }, addrspace(5)
  store i32 %n, ptr addrspace(5) %pair
  %at = getelementptr inbounds i32, ptr addrspace(5) %pair, i32 %n
  %value = load i32, ptr addrspace(5) %at
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @dead() {
  %unused = alloca i32, addrspace(5)
  %value = load i32, ptr addrspace(5) %unused
  ret void
}
