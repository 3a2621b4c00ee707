import { explain, type Kernel } from "wavestart";

const source = "define amdgpu_kernel void @k(i32 %n) { ret void }";
const kernels: Kernel[] = explain(source, { mcpu: "gfx900" }).kernels;

document.body.appendChild(document.createElement("output")).textContent =
  kernels[0].inputs[0].register;
