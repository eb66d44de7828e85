//! Keeps `ui/bridge/model.ts` equal to the Rust types. `UPDATE_TYPES=1` rewrites it.

use std::{collections::BTreeMap, env, fs, path::Path};

use model::{ClientSignal, Command, Error, Event, Hello, Reply, Request, ServerMessage};
use ts_rs::{Config, TS, TypeVisitor};

#[derive(Default)]
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let name = || T::ident(&self.config);
        if T::output_path().is_none() || self.by_name.contains_key(&name()) {
            return;
        }
        let docs = T::docs().unwrap_or_default();
        self.by_name.insert(name(), format!("{docs}export {}\n", T::decl(&self.config)));
        T::visit_dependencies(self);
    }
}

#[test]
fn the_windows_types_are_current() {
    let mut declarations = Declarations::default();
    declarations.visit::<Command>();
    declarations.visit::<Reply>();
    declarations.visit::<Event>();
    declarations.visit::<Error>();
    declarations.visit::<Hello>();
    declarations.visit::<Request>();
    declarations.visit::<ClientSignal>();
    declarations.visit::<ServerMessage>();
    let generated = format!(
        "// Generated from crates/model by `UPDATE_TYPES=1 cargo test -p model`. Do not edit.\n\n{}",
        declarations.by_name.into_values().collect::<Vec<_>>().join("\n")
    );

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../ui/bridge/model.ts");
    if env::var_os("UPDATE_TYPES").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    assert!(
        fs::read_to_string(&path).unwrap() == generated,
        "ui/bridge/model.ts is stale: run `UPDATE_TYPES=1 cargo test -p model`"
    );
}
