; RUN: llc -mtriple=r600-- -mcpu=redwood
;
; R600 has no descriptor and no prologue. The driver programs a
; few registers, and SQ_LDS_ALLOC counts LDS in dwords.
;
; Try: change 64 to 100.

@counts = internal addrspace(3) global [64 x i32] poison

define amdgpu_kernel void @count(i32 %value) {
  store volatile i32 %value, ptr addrspace(3) @counts
  ret void
}
