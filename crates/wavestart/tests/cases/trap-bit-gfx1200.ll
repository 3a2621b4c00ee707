; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1200 -mattr=+trap-handler
; gfx12 has no field for it, and yet the metadata says that a trap handler is present.
define amdgpu_cs void @compute() {
  ret void
}

!amdgpu.pal.metadata.msgpack = !{!0}
!0 = !{!"\82\B0amdpal.pipelines\91\80\AEamdpal.version\92\03\00"}
