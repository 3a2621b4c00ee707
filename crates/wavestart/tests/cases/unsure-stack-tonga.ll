; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=tonga
; Which SGPRs hold the descriptor depends on whether an object survives, and dead code can survive.
@dynamic = external addrspace(3) global [0 x i32]

define amdgpu_kernel void @kept() noinline optnone {
  %slot = alloca i32, addrspace(5)
  br i1 false, label %never, label %end
never:
  store i32 1, ptr addrspace(3) @dynamic
  br label %end
end:
  ret void
}

define amdgpu_kernel void @through_pointer(ptr addrspace(5) %somewhere) {
  store volatile i32 1, ptr addrspace(5) %somewhere
  ret void
}
