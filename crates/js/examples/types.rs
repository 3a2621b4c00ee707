//! Prints the TypeScript types of everything that the package takes and returns.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};
use wavestart::Options;
use wavestart::abi::budget::Budget;
use wavestart::abi::report::{Report, Summary};
use wavestart::compare::Diff;

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Built-in types have no path.
        if T::output_path().is_none() {
            return;
        }
        let declaration =
            format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
        if self.by_name.insert(T::ident(&self.config), declaration).is_none() {
            T::visit_dependencies(self);
        }
    }
}

fn main() {
    let config = Config::new().with_large_int("number");
    let mut declarations = Declarations { config, by_name: BTreeMap::new() };
    declarations.visit::<Report>();
    declarations.visit::<Summary>();
    declarations.visit::<Diff>();
    declarations.visit::<Options>();
    declarations.visit::<Budget>();
    declarations.by_name.values().for_each(|declaration| println!("{declaration}\n"));
}
