; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100
; User SGPRs are padded; an id goes only when its cluster attribute is there too.
define amdgpu_kernel void @older_attributes(i32 %n) "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-cluster-id-z" {
  ret void
}

define amdgpu_kernel void @one_row() "amdgpu-flat-work-group-size"="64,64" "amdgpu-waves-per-eu"="2,3" !reqd_work_group_size !0 {
  ret void
}

!0 = !{i32 64, i32 1, i32 1}
