; Every construct of the macro language, for the fuzzer to vary.
.amdgcn_target "amdgcn-amd-amdhsa--gfx90a:xnack-"
.ifndef ONCE
.set ONCE, 1
.include "self.s"
.endif
.macro load to:req, from=0, rest:vararg
  .ifb \rest
    s_load_dwordx2 s[\to:\to+1], s[0:1], \from
  .elseif \to > 2 && !(\from % 4)
    .exitm
  .else
    .error "too many"
  .endif
l\@\()_end:
.endm
.altmacro
.macro name n
  .equ reg\n, \n << 1
.endm
name %(1+2)
.noaltmacro
.purgem name
.text
.p2align 8
k:
  load 4
  .irp i, 1, 2
    .irpc c, 34
      v_mov_b32 v\i, \c /* inside */
    .endr
  .endr
1: .rept 3
    s_cbranch_scc0 1b
  .endr
  .ifc a, b
  .endif
  .long 0xbf800000
  .fill 2, 4, 0
  s_endpgm
.pushsection .rodata, "a"
.p2align 6
.amdhsa_kernel k
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr max(totalnumvgprs(0, later), .amdgcn.next_free_vgpr)
  .amdhsa_next_free_sgpr 16 - extrasgprs(1, 0, or(0, 1))
  .amdhsa_accum_offset alignto(later, 4)
.end_amdhsa_kernel
.popsection
later = (. - k) / 8
