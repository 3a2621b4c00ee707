; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx950
; LLVM counts granules of 2,048 bytes, and then states each as 1,280.
@tile = internal addrspace(3) global [100 x i32] poison

define amdgpu_vs void @vertex() {
  store volatile i32 1, ptr addrspace(3) @tile
  ret void
}

!amdgpu.pal.metadata.msgpack = !{!0}
!0 = !{!"\82\B0amdpal.pipelines\91\80\AEamdpal.version\92\03\00"}
