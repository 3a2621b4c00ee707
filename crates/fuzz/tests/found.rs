//! Inputs of the kinds that fuzzing has broken the engine with.

#[test]
fn a_pointer_may_be_derived_from_itself() {
    wavestart_fuzz::ir(
        b"define amdgpu_kernel void @k() {
            %array = alloca [4 x i32], addrspace(5)
            %at = getelementptr i32, ptr addrspace(5) %array, ptr addrspace(5) %at
            store i32 1, ptr addrspace(5) %at
            ret void
          }\n",
    );
}
