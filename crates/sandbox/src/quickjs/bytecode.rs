//! The parts of QuickJS that `rquickjs` does not wrap.
//!
//! Scripts are compiled once, in a context of their own. Seats run the bytecode in contexts that have no compiler at
//! all, so neither `eval` nor any function constructor can make code there.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString};
use std::slice;

use rquickjs::{Ctx, Error, Result, Value, qjs};

pub(super) struct Bytecode(Vec<u8>);

impl Bytecode {
    /// Compiles a classic script.
    pub fn compile(ctx: &Ctx, source: &str, name: &str) -> Result<Self> {
        let (raw, name) = (ctx.as_raw().as_ptr(), CString::new(name)?);
        // Not a `CString`: a script may hold NUL.
        let terminated = [source.as_bytes(), &[0]].concat();
        let flags = (qjs::JS_EVAL_TYPE_GLOBAL | qjs::JS_EVAL_FLAG_COMPILE_ONLY) as i32;
        // SAFETY: the context is live, both strings end in NUL and outlive the call, and the result is ours to own.
        let script = unsafe {
            own(ctx, qjs::JS_Eval(raw, terminated.as_ptr().cast(), source.len() as _, name.as_ptr(), flags))?
        };
        let mut length = 0;
        // SAFETY: QuickJS gives null or a block of `length` bytes, which is copied before it is freed.
        unsafe {
            let block = qjs::JS_WriteObject(raw, &mut length, script.as_raw(), qjs::JS_WRITE_OBJ_BYTECODE as i32);
            if block.is_null() {
                return Err(Error::Exception);
            }
            let bytes = slice::from_raw_parts(block, length as usize).to_vec();
            qjs::js_free(raw, block.cast());
            Ok(Self(bytes))
        }
    }

    pub fn run<'js>(&self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let raw = ctx.as_raw().as_ptr();
        // SAFETY: the bytes are what this same engine wrote. `JS_EvalFunction` consumes the script that was read.
        unsafe {
            let script = qjs::JS_ReadObject(raw, self.0.as_ptr(), self.0.len() as _, qjs::JS_READ_OBJ_BYTECODE as i32);
            if qjs::JS_IsException(script) {
                Err(Error::Exception)
            } else {
                own(ctx, qjs::JS_EvalFunction(raw, script))
            }
        }
    }
}

/// # Safety
/// `value` must belong to `ctx`, and be the caller's to free.
unsafe fn own<'js>(ctx: &Ctx<'js>, value: qjs::JSValue) -> Result<Value<'js>> {
    // SAFETY: the caller's promise.
    unsafe { if qjs::JS_IsException(value) { Err(Error::Exception) } else { Ok(Value::from_raw(ctx.clone(), value)) } }
}

/// Lets `Atomics.wait` block, as it does in a worker.
pub(super) fn allow_blocking(ctx: &Ctx) {
    // SAFETY: the context is live, and so is its runtime.
    unsafe { qjs::JS_SetCanBlock(qjs::JS_GetRuntime(ctx.as_raw().as_ptr()), true) }
}

pub(super) fn engine_version() -> String {
    // SAFETY: the version is a static C string.
    unsafe { CStr::from_ptr(qjs::JS_GetVersion()) }.to_string_lossy().into_owned()
}
