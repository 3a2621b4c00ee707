; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=tonga
;
; Tonga and Iceland set up SGPRs correctly only when a wave
; declares 96 of them. So the scratch descriptor stays at the
; top, where on Fiji it moves down to the first free quad.
;
; Try: change tonga to iceland, and then to polaris10.

define amdgpu_ps void @shade(i32 inreg %index, float %value) {
  %table = alloca [16 x float], addrspace(5)
  %at = getelementptr float, ptr addrspace(5) %table, i32 %index
  store volatile float %value, ptr addrspace(5) %at
  ret void
}
