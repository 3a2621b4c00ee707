define amdgpu_ps float @pixel(float inreg %a, float %b) {
  ret float %b
}

define void @helper() {
  ret void
}

define amdgpu_kernel void @compute(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
