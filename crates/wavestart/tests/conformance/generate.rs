//! Seeded random modules over every processor and operating system. Their bodies mix what is sure
//! to survive with what the optimiser may fold, promote or inline, to test the certainties.

use fastrand::Rng;
use wavestart::abi::attribute::Implicit;
use wavestart::abi::target::{Features, Generation, Os, PROCESSORS, SWITCHES, Target};

const ARGUMENT_TYPES: &[&str] = &[
    "i1",
    "i8",
    "i16",
    "i32",
    "i64",
    "i128",
    "half",
    "double",
    "ptr",
    "ptr addrspace(1)",
    "ptr addrspace(1)",
    "<2 x half>",
    "<3 x i32>",
    "<5 x i8>",
    "<16 x i8>",
    "<8 x i1>",
    "ptr addrspace(8)",
    "{ i8, ptr addrspace(7) }",
    "<4 x i64>",
    "[5 x i8]",
    "{ i16, double }",
    "<{ i8, i64 }>",
    "%pair",
];
const ATTRIBUTES: &[&str] = &[
    r#""amdgpu-flat-work-group-size"="1,256""#,
    r#""amdgpu-flat-work-group-size"="64,64""#,
    r#""amdgpu-flat-work-group-size"="96,700""#,
    r#""amdgpu-waves-per-eu"="2,3""#,
    r#""amdgpu-waves-per-eu"="4,5""#,
    r#""amdgpu-waves-per-eu"="6""#,
    r#""amdgpu-implicitarg-num-bytes"="48""#,
    r#""denormal-fp-math"="ieee,preserve-sign""#,
    r#""denormal-fp-math-f32"="preserve-sign,ieee""#,
    r#""amdgpu-ieee"="true""#,
    r#""amdgpu-dx10-clamp"="false""#,
    r#""frame-pointer"="all""#,
    r#""frame-pointer"="non-leaf""#,
    r#""amdgpu-git-ptr-high"="0x80000000""#,
    r#""amdgpu-max-num-workgroups"="8,1,1""#,
    r#""InitialPSInputAddr"="0x802""#,
    "noinline optnone",
];
const PAL_FORMS: [&str; 4] = [
    "",
    "!amdgpu.pal.metadata = !{!8}\n!8 = !{i32 11794, i32 1024, i32 11275, i32 4, i32 268435482, i32 9}",
    r#"!amdgpu.pal.metadata.msgpack = !{!8}
!8 = !{!"\82\B0amdpal.pipelines\91\81\AA.registers\81\CD\2E\13\04\AEamdpal.version\92\02\06"}"#,
    r#"!amdgpu.pal.metadata.msgpack = !{!8}
!8 = !{!"\82\B0amdpal.pipelines\91\81\B0.hardware_stages\81\A3.cs\81\A9.lds_size\CD\08\00\AEamdpal.version\92\03\00"}"#,
];

struct Writer {
    random: Rng,
    target: Target,
    variables: usize,
    helpers: usize,
    values: usize,
    /// The chance of each attribute. Some modules have many, so that rare ones meet.
    attribute_percent: u32,
}

impl Writer {
    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn fresh(&mut self) -> String {
        self.values += 1;
        format!("%v{}", self.values)
    }

    /// An `alloca` for the entry block, and its uses. `%n` is a value that is not known.
    fn array(&mut self) -> (String, String) {
        let (name, element, loaded) = (self.fresh(), self.fresh(), self.fresh());
        let ty = self.pick(&[
            "[2 x i32]",
            "[4 x i32]",
            "[20 x i32]",
            "[70 x i32]",
            "[1100 x i32]",
            "[2 x [3 x i32]]",
            "[3 x %pair]",
            "%pair",
            "i32",
        ]);
        let slot = format!(
            "{name} = alloca {ty}, align {}, addrspace(5)\n",
            self.pick(&[4, 4, 8, 16, 128])
        );
        let bounds = self.pick(&["inbounds ", "inbounds ", ""]);
        let index =
            format!("{element} = getelementptr {bounds}i32, ptr addrspace(5) {name}, i32 %n\n");
        let mut uses = match self.random.u8(..6) {
            0 | 1 => format!("store volatile i32 1, ptr addrspace(5) {name}\n"),
            2 => format!("{loaded} = load i32, ptr addrspace(5) {name}\n"),
            3 if self.target.has_flat_addresses() && self.target.is_hsa() => format!(
                "{loaded} = addrspacecast ptr addrspace(5) {name} to ptr\nstore volatile i32 1, ptr {loaded}\n"
            ),
            _ => format!(
                "{index}store i32 %n, ptr addrspace(5) {name}\n{loaded} = load i32, ptr addrspace(5) {element}\ncall void asm sideeffect \"\", \"v\"(i32 {loaded})\n"
            ),
        };
        if self.chance(25) {
            uses = format!(
                "call void @llvm.lifetime.start.p5(ptr addrspace(5) {name})\n{uses}call void @llvm.lifetime.end.p5(ptr addrspace(5) {name})\n"
            );
        }
        (slot, uses)
    }

    /// `callable` is how many of the helpers it may call.
    fn statement(&mut self, is_shader: bool, callable: usize) -> String {
        let (value, field, loaded) = (self.fresh(), self.fresh(), self.fresh());
        let keep =
            |ty: &str, value: &str| format!("call void asm sideeffect \"\", \"v\"({ty} {value})\n");
        let hsa = self.target.is_hsa();
        match self.random.u8(..11) {
            0 | 1 if self.variables > 0 => format!(
                "store {}i8 1, ptr addrspace(3) @lds{}\n",
                self.pick(&["volatile ", ""]),
                self.random.usize(..self.variables)
            ),
            2 if !is_shader => format!(
                "{value} = call i32 @llvm.amdgcn.{}.id.{}()\n{}",
                self.pick(&["workitem", "workgroup"]),
                self.pick(&["x", "y", "z"]),
                keep("i32", &value)
            ),
            3 if hsa => format!(
                "{value} = call ptr addrspace(4) @llvm.amdgcn.{}.ptr()\n{}",
                self.pick(&["dispatch", "queue"]),
                keep("ptr addrspace(4)", &value)
            ),
            4 if hsa => {
                let (offset, ty) = self.pick(&[
                    (0, "i32"),
                    (8, "i32"),
                    (12, "i16"),
                    (20, "i16"),
                    (24, "i64"),
                    (44, "i64"),
                    (80, "i64"),
                    (96, "i64"),
                    (200, "i64"),
                ]);
                let used = if self.chance(80) { keep(ty, &loaded) } else { String::new() };
                format!(
                    "{value} = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()\n{field} = getelementptr i8, ptr addrspace(4) {value}, i64 {offset}\n{loaded} = load {ty}, ptr addrspace(4) {field}\n{used}"
                )
            }
            5 | 6 if callable > 0 && !is_shader => format!(
                "{}call void @helper{}(i32 %n)\n",
                self.pick(&["", "tail "]),
                self.random.usize(..callable)
            ),
            7 if !is_shader && self.chance(30) => {
                format!("call void {}()\n", self.pick(&["@external", "inttoptr (i64 64 to ptr)"]))
            }
            8 if !is_shader && self.chance(30) => format!(
                "{value} = alloca i32, i32 %n, addrspace(5)\nstore volatile i32 1, ptr addrspace(5) {value}\n"
            ),
            9 if hsa => format!(
                "store i32 %n, {}\n",
                self.pick(&[
                    "ptr inttoptr (i64 8 to ptr)",
                    "ptr addrspace(1) inttoptr (i64 8 to ptr addrspace(1))"
                ])
            ),
            _ => {
                let agpr = if self.target.has_agprs() && self.chance(30) { ",~{a9}" } else { "" };
                format!(
                    "call void asm sideeffect \"\", \"~{{v{}}},~{{s{}}}{}{agpr}\"()\n",
                    self.random.u8(..31),
                    self.random.u8(..30),
                    self.pick(&["", ",~{vcc}"])
                )
            }
        }
    }

    fn body(&mut self, is_shader: bool, callable: usize) -> String {
        let (mut slots, mut code) = (String::new(), String::new());
        for block in 0..self.random.u8(..6) {
            let statement = if self.chance(25) {
                let (slot, uses) = self.array();
                slots += &slot;
                uses
            } else {
                self.statement(is_shader, callable)
            };
            code += &match self.pick(&["", "", "", "", "%c", "false"]) {
                "" => statement,
                condition => format!(
                    "br i1 {condition}, label %then{block}, label %after{block}\nthen{block}:\n{statement}br label %after{block}\nafter{block}:\n"
                ),
            };
        }
        format!("{{\n{slots}%c = icmp eq i32 %n, 7\n{code}ret void\n}}\n")
    }

    fn attributes(&mut self) -> String {
        ATTRIBUTES
            .iter()
            .filter(|_| self.chance(self.attribute_percent))
            .map(|attribute| format!("{attribute} "))
            .collect()
    }

    fn kernel(&mut self, name: usize) -> String {
        let preloaded =
            if self.target.has_kernarg_preload() && self.target.is_hsa() && self.chance(50) {
                self.random.usize(..7)
            } else {
                0
            };
        let mut parameters = vec![format!("i32{} %n", if preloaded > 0 { " inreg" } else { "" })];
        for index in 1..self.random.usize(1..6) {
            let ty = self.pick(ARGUMENT_TYPES);
            parameters.push(if self.chance(8) {
                format!("ptr addrspace(4) byref({ty}) align 32 %a{index}")
            } else {
                format!("{ty}{} %a{index}", if index < preloaded { " inreg" } else { "" })
            });
        }
        let (body, mut attributes) = (self.body(false, self.helpers), self.attributes());
        // Denying an input that is read is undefined, so only kernels that call nothing deny any.
        if !body.contains("call void @")
            && !body.contains("inttoptr (i64 64")
            && !body.contains("@llvm.amdgcn")
            && !body.contains("addrspacecast")
        {
            let share = self.pick(&[0, 50, 100]);
            attributes.extend(
                Implicit::ALL
                    .iter()
                    .filter(|_| self.chance(share))
                    .map(|implicit| format!("\"{}\" ", implicit.attribute())),
            );
        }
        format!(
            "define amdgpu_kernel void @kernel{name}({}) {attributes}{body}",
            parameters.join(", ")
        )
    }

    fn shader(&mut self, stage: &str) -> String {
        let (mut parameters, mut uses) = (vec!["i32 inreg %n".to_owned()], String::new());
        for index in 0..self.random.usize(..14) {
            let ty = self.pick(&[
                "i32 inreg",
                "i64 inreg",
                "<3 x i32> inreg",
                "<3 x half> inreg",
                "float",
                "<2 x float>",
                "float",
                "<3 x i16>",
            ]);
            parameters.push(format!("{ty} %a{index}"));
            if ty.contains("float") && self.chance(40) {
                uses += &format!("call void asm sideeffect \"\", \"v\"({ty} %a{index})\n");
            }
        }
        let (attributes, body) =
            (self.attributes(), self.body(true, 0).replace("ret void", &(uses + "ret void")));
        format!(
            "define amdgpu_{stage} void @{stage}_main({}) {attributes}{body}",
            parameters.join(", ")
        )
    }
}

pub fn module(seed: u64) -> String {
    let mut random = Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let processor =
        random.choice(PROCESSORS.iter().filter(|row| !row.is_r600()).collect::<Vec<_>>()).unwrap();
    let os =
        random.choice([Os::Hsa, Os::Hsa, Os::Hsa, Os::Pal, Os::Pal, Os::Mesa, Os::None]).unwrap();
    let target = Target::new(
        processor,
        if os == Os::Hsa && processor.generation == Generation::Gfx6 { Os::Mesa } else { os },
    );
    let (variables, helpers) = (random.usize(..6), random.usize(..5).saturating_sub(1));
    let attribute_percent = random.choice([7, 7, 25]).unwrap();
    let mut writer = Writer { random, target, variables, helpers, values: 0, attribute_percent };

    let offered = SWITCHES
        .iter()
        .filter(|switch| (switch.offered)(&target) && switch.name != "wavefrontsize32");
    let features: Vec<_> = offered
        .filter_map(|switch| {
            Some(format!(
                "{}{}",
                writer
                    .pick(&[Some('+'), Some('-'), None, None, None])
                    .filter(|sign| *sign == '+' || switch.name == "xnack")?,
                switch.name
            ))
        })
        .collect();
    let flags = format!(
        "-mtriple={} -mcpu={} -mattr={}",
        target.triple(),
        processor.name,
        features.join(",")
    );
    let inference = if writer.chance(40) {
        format!("opt {flags} -passes=amdgpu-attributor | ")
    } else {
        String::new()
    };
    let (level, inlines_all) = (if writer.chance(15) { " -O0" } else { "" }, writer.chance(25));
    let mut text = format!(
        "; RUN: {inference}llc {flags}{level}\n%pair = type {{ i32, i8 }}\ndeclare void @external()\n"
    );
    for index in 0..variables {
        let ty = writer.pick(&[
            "i8",
            "[3 x i8]",
            "[5 x i16]",
            "[9 x i32]",
            "[700 x i32]",
            "[33 x double]",
            "%pair",
            "[2100 x i8]",
        ]);
        text += &match index == 0 && writer.chance(25) {
            true => format!(
                "@lds0 = external addrspace(3) global [0 x i32], align {}\n",
                writer.pick(&[4, 64])
            ),
            false => format!(
                "@lds{index} = internal addrspace(3) global {ty} poison{}\n",
                writer.pick(&["", "", ", align 1", ", align 32"])
            ),
        };
    }
    for index in 0..helpers {
        let (linkage, kind) = (
            writer.pick(&["", "internal ", "internal ", "linkonce_odr "]),
            writer.pick(&[
                "norecurse",
                "norecurse",
                "norecurse alwaysinline",
                "",
                "noinline optnone",
            ]),
        );
        let kind = if inlines_all { "norecurse alwaysinline" } else { kind };
        let callable = if kind.contains("norecurse") { index } else { index + 1 };
        text += &format!(
            "define {linkage}void @helper{index}(i32 %n) {kind} {}",
            writer.body(false, callable)
        );
    }
    let mut stages = vec!["cs", "ps", "vs", "gs", "hs", "es", "ls"];
    writer.random.shuffle(&mut stages);
    for index in 0..writer.random.usize(1..4) {
        let as_kernel = target.is_hsa()
            || writer.chance(35)
                && (target.os != Os::Pal || index == 0 && !stages[..3].contains(&"cs"));
        text += &if as_kernel { writer.kernel(index) } else { writer.shader(stages[index]) };
    }
    let version = if target.has(Features::GENERIC) { 6 } else { writer.pick(&[4, 5, 6]) };
    let pal = if target.os == Os::Pal { writer.pick(&PAL_FORMS) } else { "" };
    text + &format!(
        "!llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, !\"amdhsa_code_object_version\", i32 {version}00}}\n{pal}\n"
    )
}
