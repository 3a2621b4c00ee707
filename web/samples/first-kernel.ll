; RUN: opt -passes=amdgpu-attributor | llc -mcpu=gfx900
;
; __global__ void mirror(float *io, int k) {
;   __shared__ float tile[256];
;   volatile float trace[16];
;   int i = threadIdx.x;
;   trace[k] = tile[i] = io[i];
;   __syncthreads();
;   io[i] = tile[255 - i];
; }
;
; Try: change id.x to id.y, and a second VGPR arrives.
; Try: change gfx900 to gfx942, and the prologue goes.

target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [256 x float] poison

define amdgpu_kernel void @mirror(ptr addrspace(1) %io, i32 %k) {
  %trace = alloca [16 x float], addrspace(5)
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %in = getelementptr float, ptr addrspace(1) %io, i32 %i
  %value = load float, ptr addrspace(1) %in
  %mine = getelementptr float, ptr addrspace(3) @tile, i32 %i
  store float %value, ptr addrspace(3) %mine
  %at = getelementptr float, ptr addrspace(5) %trace, i32 %k
  store volatile float %value, ptr addrspace(5) %at
  call void @llvm.amdgcn.s.barrier()
  %j = sub i32 255, %i
  %other = getelementptr float, ptr addrspace(3) @tile, i32 %j
  %mirrored = load float, ptr addrspace(3) %other
  store float %mirrored, ptr addrspace(1) %in
  ret void
}
