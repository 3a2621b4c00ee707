	.amdgcn_target "amdgcn-amd-amdpal--gfx900"
	.text
	.globl	pixel
	.p2align	8
	.type	pixel,@function
pixel:
.Lfunc_end0:
	.size	pixel, .Lfunc_end0-pixel

	.set pixel.num_vgpr, 1
	.set pixel.num_agpr, 0
	.set pixel.numbered_sgpr, 0
	.set pixel.num_named_barrier, 0
	.set pixel.private_seg_size, 0
	.set pixel.uses_vcc, 0
	.set pixel.uses_flat_scratch, 0
	.set pixel.has_dyn_sized_stack, 0
	.set pixel.has_recursion, 0
	.set pixel.has_indirect_call, 0
	.globl	helper
	.p2align	2
	.type	helper,@function
helper:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end1:
	.size	helper, .Lfunc_end1-helper

	.set helper.num_vgpr, 0
	.set helper.num_agpr, 0
	.set helper.numbered_sgpr, 32
	.set helper.num_named_barrier, 0
	.set helper.private_seg_size, 0
	.set helper.uses_vcc, 0
	.set helper.uses_flat_scratch, 0
	.set helper.has_dyn_sized_stack, 0
	.set helper.has_recursion, 0
	.set helper.has_indirect_call, 0
	.globl	compute
	.p2align	8
	.type	compute,@function
compute:
	s_load_dwordx2 s[0:1], s[4:5], 0x0
	v_mov_b32_e32 v0, 0
	v_mov_b32_e32 v1, 1
	s_waitcnt lgkmcnt(0)
	global_store_dword v0, v1, s[0:1]
	s_endpgm
.Lfunc_end2:
	.size	compute, .Lfunc_end2-compute

	.set compute.num_vgpr, 2
	.set compute.num_agpr, 0
	.set compute.numbered_sgpr, 6
	.set compute.num_named_barrier, 0
	.set compute.private_seg_size, 0
	.set compute.uses_vcc, 0
	.set compute.uses_flat_scratch, 0
	.set compute.has_dyn_sized_stack, 0
	.set compute.has_recursion, 0
	.set compute.has_indirect_call, 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 32
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amd_amdgpu_isa "amdgcn-amd-amdpal--gfx900"
	.amdgpu_pal_metadata
---
amdpal.pipelines:
  - .hardware_stages:
      .cs:
        .entry_point:    _amdgpu_cs_main
        .entry_point_symbol: compute
        .scratch_memory_size: 0
        .sgpr_count:     0xa
        .vgpr_count:     0x2
      .ps:
        .entry_point:    _amdgpu_ps_main
        .entry_point_symbol: pixel
        .scratch_memory_size: 0
        .sgpr_count:     0x5
        .vgpr_count:     0x1
    .registers:
      '0x2c0a (SPI_SHADER_PGM_RSRC1_PS)': 0x2f0000
      '0x2c0b (SPI_SHADER_PGM_RSRC2_PS)': 0
      '0x2e12 (COMPUTE_PGM_RSRC1)': 0xaf0040
      '0x2e13 (COMPUTE_PGM_RSRC2)': 0x1390
      '0xa1b3 (SPI_PS_INPUT_ENA)': 0x1
      '0xa1b4 (SPI_PS_INPUT_ADDR)': 0x1
...
	.end_amdgpu_pal_metadata
