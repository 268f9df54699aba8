//! A bot's file, and the prelude that runs before it.

use serde::{Deserialize, Serialize};

use crate::Language;

/// The built-ins that the prelude uses. It takes them before a bot can declare a `Map` or a `Set` of its own.
const BUILT_INS: &str = "Array, ArrayBuffer, BigInt, Boolean, DataView, Date, Error, Function, Int32Array, JSON, Map, Math, \
    Number, Object, Promise, RangeError, Reflect, RegExp, Set, String, Symbol, TypeError, Uint8Array, WeakRef, globalThis";

const MODULES: [(&str, &str); 6] = [
    ("seat", include_str!("../js/prelude/seat.js")),
    ("globals", include_str!("../js/prelude/globals.js")),
    ("console", include_str!("../js/prelude/console.js")),
    ("inspect", include_str!("../js/prelude/inspect.js")),
    ("clone", include_str!("../js/prelude/clone.js")),
    ("encoding", include_str!("../js/prelude/encoding.js")),
];

/// One bot, ready to play one kind of game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// What messages call the file. Its extension gives the language.
    pub file_name: String,
    /// A classic script, or a Python module.
    pub source: String,
    /// A CommonJS module that exports `(setup) => (words, text) => state`. The outer function runs once in each seat's
    /// context, before the bot. The inner one turns an [`Input`](crate::Input) into the argument of the bot's function.
    /// In Python, it is a module that defines the outer function as `adapter`.
    pub adapter: &'static str,
    /// The strings that the bot may return. If there are none, it returns an object.
    pub choices: &'static [&'static str],
    /// More globals for JavaScript, as names and CommonJS modules. Each is evaluated when a bot first touches it.
    pub libraries: &'static [(&'static str, &'static str)],
    /// The same, but the global object inherits these, so a bot's own `var` of such a name starts out undefined.
    pub inherited_libraries: &'static [(&'static str, &'static str)],
}

/// A program as a child receives it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Scripts {
    pub file_name: String,
    pub source: String,
    /// A script whose value is the function that `js/prelude/seat.js` exports, or for Python the adapter and `CHOICES`.
    pub prelude: String,
}

impl Program {
    pub(crate) fn language(&self) -> Language {
        Language::of_file(&self.file_name).unwrap_or_default()
    }

    /// The name that the engines put in stack traces.
    pub(crate) fn script_name(&self) -> String {
        self.file_name.replace(char::is_control, "?")
    }

    pub(crate) fn scripts(&self) -> Scripts {
        let prelude = match self.language() {
            Language::JavaScript => self.prelude(),
            Language::Python => format!("{}\nCHOICES = {:?}", self.adapter, self.choices),
        };
        Scripts { file_name: self.script_name(), source: self.source.clone(), prelude }
    }

    /// All of the modules in one script, so that a context gets them without calling back into its host.
    fn prelude(&self) -> String {
        let [own, inherited]: [String; 2] = [self.libraries, self.inherited_libraries]
            .map(|list| list.iter().map(|(name, _)| format!("{name}: () => require('./{name}.js'),")).collect());
        let game = format!(
            "module.exports = {{ choices: {:?}, libraries: {{ {own} }}, inheritedLibraries: {{ {inherited} }} }};",
            self.choices
        );
        let supplied = [("game", game.as_str()), ("adapter", self.adapter)];
        let modules = bundle(MODULES.iter().chain(&supplied).chain(self.libraries).chain(self.inherited_libraries));
        format!(
            "'use strict';
            ((global) => {{
              const {{ {BUILT_INS} }} = global;
              return (...given) => {{ {modules} return require('./seat.js')(...given); }};
            }})(globalThis)"
        )
    }
}

/// Statements that declare `modules`, `loaded`, and a `require` that evaluates each of these CommonJS modules once.
pub(crate) fn bundle<'a>(modules: impl IntoIterator<Item = &'a (&'a str, &'a str)>) -> String {
    let wrap = |(name, source): &(&str, &str)| format!("'./{name}.js': (module) => {{\n{source}\n}},\n");
    let modules: String = modules.into_iter().map(wrap).collect();
    format!(
        "const modules = {{ {modules} }};
        const loaded = {{ __proto__: null }};
        const evaluate = (run, module = {{ exports: {{}} }}) => (run(module), module.exports);
        const require = (path) => (loaded[path] ??= evaluate(modules[path]));"
    )
}
