; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030
;
; A shader has no kernarg segment. Its inreg arguments are its
; SGPRs, and each other argument of a pixel shader is one of the
; interpolator inputs that SPI_PS_INPUT_ENA turns on.
;
; Try: return element 0 of %sample instead of %centre.

define amdgpu_ps float @shade(
    i32 inreg %table, <2 x float> %sample, <2 x float> %centre) {
  %u = extractelement <2 x float> %centre, i32 0
  ret float %u
}
