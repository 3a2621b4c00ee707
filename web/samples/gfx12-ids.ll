; RUN: opt -passes=amdgpu-attributor | llc -mcpu=gfx1201
;
; On gfx12, workgroup ids arrive in trap temporaries: X in
; ttmp9, with Y and Z sharing ttmp7. Work-item ids share v0.
;
; Try: change gfx1201 to gfx1100, and they are back in SGPRs.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @ids(ptr addrspace(1) %out) {
  %row = call i32 @llvm.amdgcn.workgroup.id.y()
  %layer = call i32 @llvm.amdgcn.workgroup.id.z()
  %item = call i32 @llvm.amdgcn.workitem.id.z()
  store volatile i32 %row, ptr addrspace(1) %out
  store volatile i32 %layer, ptr addrspace(1) %out
  store volatile i32 %item, ptr addrspace(1) %out
  ret void
}
