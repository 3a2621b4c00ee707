@tile = addrspace(3) global [100 x i32] poison
@sized_at_launch = external addrspace(3) global [0 x i32]

define amdgpu_kernel void @_Z4fillPii(ptr addrspace(1) %out, i32 %value) #0 {
  store volatile i32 %value, ptr addrspace(3) @tile
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @dynamic(i32 %value) #0 {
  store volatile i32 %value, ptr addrspace(3) @sized_at_launch
  ret void
}

attributes #0 = { "amdgpu-no-implicitarg-ptr" "amdgpu-implicitarg-num-bytes"="0" }
