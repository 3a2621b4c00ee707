; RUN: llc -mtriple=amdgcn-amd-mesa3d -mcpu=gfx1250 -mattr=+trap-handler
; The trap handler's bit is the highest of USER_SGPR_COUNT here.
define amdgpu_kernel void @k() {
  ret void
}
