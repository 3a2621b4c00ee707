; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -mattr=+tgsplit,+xnack
; Padding, vectors, aggregates and special pointers; AGPRs after the VGPRs.
%inner = type <{ i8, i64 }>
%outer = type { i16, [2 x %inner], <3 x half> }

define amdgpu_kernel void @shapes(i1 %flag, <3 x double> %wide, i24 %odd, %outer %nested, i128 %long, ptr addrspace(3) %local,
                                  ptr addrspace(7) %fat, ptr addrspace(4) byref([5 x i8]) align 32 %copied, {} %nothing) #0 {
  call void asm sideeffect "", "~{v[8:11]},~{a6},~{s[40:43]}"()
  ret void
}

attributes #0 = { "denormal-fp-math"="ieee,preserve-sign" "amdgpu-max-num-workgroups"="4,2,1" "uniform-work-group-size"="true" }

; A buffer fat pointer is passed as a resource and an offset, except where it stays in memory.
define amdgpu_kernel void @fat_pointers(i8 %a, [2 x { i8, ptr addrspace(7) }] %b, <3 x ptr addrspace(7)> %c, i8 %d, ptr addrspace(4) byref(ptr addrspace(7)) %e) {
  ret void
}
