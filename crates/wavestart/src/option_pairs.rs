//! Options as `key=value` pairs, which links and `wavestart diff` share. The keys are the
//! command's flags.

use crate::Options;

impl Options {
    pub const KEYS: [&str; 10] = [
        "mtriple",
        "mcpu",
        "mattr",
        "code-object-version",
        "infer-attributes",
        "usage",
        "usage-from",
        "workgroup-size",
        "dynamic-lds",
        "defsym",
    ];

    /// The options that are set.
    pub fn pairs(&self) -> Vec<(&'static str, String)> {
        // No `..`: a new option must not be left out of links.
        let Self {
            mtriple,
            mcpu,
            mattr,
            code_object_version,
            infer_attributes,
            usage,
            usage_from,
            workgroup_size,
            dynamic_lds,
            defsyms,
        } = self.clone();
        let number = |number: Option<u32>| number.map(|number| number.to_string());
        let single = [
            ("mtriple", mtriple),
            ("mcpu", mcpu),
            ("mattr", mattr),
            ("code-object-version", number(code_object_version)),
            ("infer-attributes", infer_attributes.then(|| "1".into())),
            ("usage", usage),
            ("usage-from", usage_from),
            ("workgroup-size", number(workgroup_size)),
            ("dynamic-lds", number(dynamic_lds)),
        ];
        let single = single.into_iter().filter_map(|(key, value)| Some((key, value?)));
        single.chain(defsyms.into_iter().map(|symbol| ("defsym", symbol))).collect()
    }

    /// Sets one option. A `defsym` adds to the others.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let text = Some(value.to_owned());
        let number =
            || value.parse().map(Some).map_err(|_| format!("{key} takes a number, not {value:?}"));
        match key {
            "mtriple" => self.mtriple = text,
            "mcpu" => self.mcpu = text,
            "mattr" => self.mattr = text,
            "code-object-version" => self.code_object_version = number()?,
            "infer-attributes" => {
                self.infer_attributes = match value {
                    "" | "1" | "true" => true,
                    "0" | "false" => false,
                    _ => return Err(format!("{key} takes 1 or 0, not {value:?}")),
                }
            }
            "usage" => self.usage = text,
            "usage-from" => self.usage_from = text,
            "workgroup-size" => self.workgroup_size = number()?,
            "dynamic-lds" => self.dynamic_lds = number()?,
            "defsym" => self.defsyms.extend(text),
            _ => return Err(format!("{key:?} is not one of {}", Self::KEYS.join(", "))),
        }
        Ok(())
    }
}
