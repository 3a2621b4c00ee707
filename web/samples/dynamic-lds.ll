; RUN: opt -passes=amdgpu-attributor | llc -mcpu=gfx942
;
; An LDS array of length 0 is sized by the launch, as Triton's
; is. It starts after the fixed variables, and until its size
; is known, occupancy is only an upper bound.
;
; Try: enter 32768 as dynamic LDS, beside the LDS figure.

target triple = "amdgcn-amd-amdhsa"

@sums = internal addrspace(3) global [25 x float] poison
@tile = external addrspace(3) global [0 x float], align 16

define amdgpu_kernel void @reduce(float %value) #0 {
  store volatile float %value, ptr addrspace(3) @sums
  store volatile float %value, ptr addrspace(3) @tile
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="256,256" }
